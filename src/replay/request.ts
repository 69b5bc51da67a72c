// What Terraform itself does with a stored object before it asks the provider.

import type { RunningProvider, Upgrade } from '../provider/provider';
import { type CtyType, memberType } from '../state/cty';
import { editObject } from '../state/edit-object';
import type { Instance } from '../state/model';
import type { Json, Path } from '../support/json';
import { failed, type Outcome, unchecked } from './outcome';

/** A key that is equal for requests that go through the same upgraders. */
export const groupOf = ({ type, version, isIdentity }: Upgrade): string => `${type} ${version} ${isIdentity ?? ''}`;

export function storedObject(instance: Instance): Upgrade {
  const json = instance.attributesSpan && instance.bytes.subarray(instance.attributesStart, instance.attributesEnd);
  const stored = json ? { json } : { flat: instance.extras?.flatAttributes };
  return { type: instance.resource.type, version: instance.schemaVersion, stored };
}

/** The request to send, or the outcome if Terraform would send none. */
export function prepare(provider: RunningProvider, object: Upgrade): Upgrade | Outcome {
  const { type, version, stored } = object;
  const schema = provider.schemaOf(type);
  if (!schema) return failed({ kind: 'removed-type', title: `it has no type ${type}` });
  if (version > schema.version) {
    return failed({
      kind: 'newer-schema',
      title: `the state has schema version ${version}, the provider only ${schema.version}`,
    });
  }
  if (stored.json ? stored.json[0] !== 0x7b : !stored.flat) return unchecked('they have no attributes');
  if (!stored.json || version < schema.version) return object;
  const removed: Path[] = [];
  findRemoved(JSON.parse(stored.json.toString()), schema.type, [], removed);
  const json = removed.reduce((bytes, path) => editObject(bytes, { op: 'remove', path }), stored.json);
  return { type, version, stored: { json } };
}

function findRemoved(value: Json | undefined, type: CtyType, path: Path, found: Path[]): void {
  if (typeof type === 'string' || typeof value !== 'object' || value === null || type[0] === 'tuple') return;
  if (Array.isArray(value) !== (type[0] === 'list' || type[0] === 'set')) return;
  for (const [key, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
    const innerType = memberType(type, key);
    if (!innerType) found.push([...path, key]);
    else if (typeof innerType !== 'string') findRemoved(inner, innerType, [...path, key], found);
  }
}
