import { type ConfigValue, configAt } from '../../evidence/configuration/model';
import type { FindingDraft } from '../../rules/rule';
import { Instance } from '../../state/model';
import { groupBy } from '../../support/collections';
import { formatPath } from '../../support/json';
import { parseResourceReference } from '../../terraform/traversal';
import { type Definitions, type Opening, shapeOf } from './definitions';
import type { Manifests } from './manifests';
import { type Collection, findClashes, type Shape } from './shapes';

/** Keyed by `apiVersion/Kind`, or by `group/Kind` if the shape holds for every version. */
export type Shapes = ReadonlyMap<string, Shape>;

export function shapesOf(definitions: Definitions, opening: Opening, isPublished: boolean): Map<string, Shape> {
  const shapes = new Map<string, Shape>();
  for (const [kind, schema] of definitions) {
    const shape = shapeOf(schema, opening, isPublished);
    if (shape) shapes.set(kind, shape);
  }
  return shapes;
}

export function kindOf(manifest: ConfigValue | undefined): { exact: string; anyVersion: string } | undefined {
  const [apiVersion, kind] = [configAt(manifest, 'apiVersion'), configAt(manifest, 'kind')];
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  return { exact: `${apiVersion}/${kind}`, anyVersion: `${apiVersion.replace(/\/?[^/]*$/, '')}/${kind}` };
}

/** Reports each collection once. The state is preferred to the plan, and the plan to the configuration. */
export function clashDrafts(manifests: Manifests, shapes: Shapes, only?: Collection): FindingDraft[] {
  const drafts: FindingDraft[] = [];
  const reported = new Set<string>();
  const kinds = [...shapes.keys()].map((key) => key.slice(key.lastIndexOf('/') + 1));
  for (const { subject, value, certainty } of manifests.ofKinds(kinds)) {
    const kind = kindOf(value);
    const shape = kind && (shapes.get(kind.exact) ?? shapes.get(kind.anyVersion));
    const clashes = shape ? findClashes(value, shape).filter(({ collection }) => !only || collection === only) : [];
    for (const [pathText, [{ path, field }]] of groupBy(clashes, (clash) => formatPath(clash.path))) {
      const isStored = subject instanceof Instance;
      if (!isStored && reported.has(`${subject.address} ${pathText}`)) continue;
      reported
        .add(`${subject.address} ${pathText}`)
        .add(`${parseResourceReference(subject.address)?.resource} ${pathText}`);
      const origin = isStored ? 'stored' : 'location' in subject ? 'configured' : 'planned';
      drafts.push({
        subject,
        certainty,
        path: ['manifest', ...(isStored ? ['value'] : []), ...path],
        detail: `${origin} members differ in ${formatPath(field) || 'type'}`,
        location: 'location' in subject ? subject.location : undefined,
      });
    }
  }
  return drafts;
}
