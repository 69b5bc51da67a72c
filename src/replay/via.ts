// Repairs an instance by running the upgrader of a release that was skipped.

import type { Upgrade } from '../provider/provider';
import type { ResourceSchema } from '../provider/schema';
import type { Patch } from '../rules/rule';
import { type Edit, encodeJson, setConstant } from '../state/edits';
import type { Instance } from '../state/model';
import { listOf } from '../support/words';
import { storedObject } from './request';
import { sensitiveSteps } from './sensitive';
import type { Session } from './session';

/** Returns undefined unless the target version reads the result. A release that cannot read the instance is skipped. */
export async function patchVia(
  instance: Instance,
  steppingReleases: readonly Session[],
  target: Session,
): Promise<Patch | undefined> {
  let object: Upgrade = storedObject(instance);
  const used: Session[] = [];
  for (const release of steppingReleases) {
    const upgraded = await release.upgrade(object);
    if (upgraded) used.push(release);
    object = upgraded ?? object;
  }
  const last = used.at(-1)?.provider;
  if (!last || !(await target.upgrade(object))) return undefined;

  const json = String(object.stored.json);
  const sensitive = sensitiveSteps(instance, JSON.parse(json), last.schemaOf(object.type) as ResourceSchema);
  const edits: Edit[] = [
    setConstant(['schema_version'], object.version),
    { op: 'set', path: ['attributes'], json },
    { op: 'remove', path: ['attributes_flat'] },
  ];
  if (sensitive.length > 0 || instance.sensitiveSteps) {
    edits.push({ op: 'set', path: ['sensitive_attributes'], json: encodeJson(sensitive) });
  }
  return {
    safety: 'unsafe',
    summary: `store it as the upgrader of ${listOf(used.map(({ provider }) => provider.settings.name))} leaves it`,
    risk: 'The provider version that is still on your main branch may not read the result. Merge the bump first, or straight afterwards.',
    edits,
  };
}
