// A patch that is made before the bump is merged has to survive the old version's next apply.
import { isDeepStrictEqual } from 'node:util';
import type { Upgrade } from '../provider/provider';
import type { Patch } from '../rules/rule';
import { editObject } from '../state/edit-object';
import type { PathEdit } from '../state/edits';
import type { Instance } from '../state/model';
import { orElse } from '../support/errors';
import { type Json, valueAt } from '../support/json';
import { storedObject } from './request';
import type { Session } from './session';

/**
 * Whether the old version would refuse the patched instance, or put back a value that the patch changed.
 * Its refresh is run too, if that only computes.
 */
export async function mustWaitForBump(
  instance: Instance,
  patch: Patch,
  old: Session,
  isRefreshPure: boolean,
): Promise<boolean> {
  const edits = patch.edits.filter((edit): edit is PathEdit => 'path' in edit);
  if (!instance.hasAttributes || edits.length < patch.edits.length) return false;
  const bytes = instance.bytes.subarray(instance.start, instance.end);
  const patched: Json = orElse(null, () => JSON.parse(edits.reduce(editObject, bytes).toString()));
  if (!patched) return false;
  const request: Upgrade = {
    type: instance.resource.type,
    version: Number(valueAt(patched, 'schema_version') ?? 0),
    stored: { json: Buffer.from(JSON.stringify(valueAt(patched, 'attributes') ?? null)) },
  };
  const result = await old.upgrade(request, { refresh: isRefreshPure });
  // A version that cannot read the instance as it is will make no apply at all.
  if (!result) return (await old.upgrade(storedObject(instance))) !== undefined;

  const original: Json = JSON.parse(bytes.toString());
  const stored = { schema_version: result.version, attributes: JSON.parse(String(result.stored.json)) };
  return edits.some(({ path }) => {
    const [was, wanted, is] = [original, patched, stored].map((object) => valueAt(object, ...path));
    const isKept = !Object.hasOwn(stored, path[0] ?? '') || isDeepStrictEqual(is, wanted);
    return !isKept && !isDeepStrictEqual(was, wanted) && isDeepStrictEqual(is ?? null, was ?? null);
  });
}
