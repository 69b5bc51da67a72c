// What Terraform itself does with a stored object before it asks the provider.

import type { IdentitySchema } from '../provider/protocol';
import type { RunningProvider, Upgrade } from '../provider/provider';
import { type CtyType, memberType, misfitOf } from '../state/cty';
import { editObject } from '../state/edit-object';
import type { Instance } from '../state/model';
import { isObject, type Json, type Path } from '../support/json';
import { failed, type Outcome, unchecked } from './outcome';

/** Equal for requests that go through the same upgraders. */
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

/** Like `prepare`, for the identity. Undefined if there is nothing to ask and nothing wrong. */
export function prepareIdentity(instance: Instance, schema: IdentitySchema | undefined): Upgrade | Outcome | undefined {
  const identity = instance.field('identity');
  if (!isObject(identity)) return undefined;
  const version = Number(instance.field('identity_schema_version') ?? 0);
  const current = schema?.version ?? 0;
  if (version > current) {
    return failed({
      kind: 'newer-schema',
      title: `the state has identity version ${version}, the provider only ${current}`,
    });
  }
  if (!schema) return undefined;
  if (version < current) {
    const json = Buffer.from(instance.rawJson(['identity']) as string);
    return { type: instance.resource.type, version, stored: { json }, isIdentity: true };
  }
  for (const [name, value] of Object.entries(identity)) {
    const type = schema.attributes.find((attribute) => attribute.name === name)?.type;
    if (type && !misfitOf(value, JSON.parse(type))) continue;
    const title = type ? 'an attribute has the wrong type' : 'it has an attribute that the provider does not know';
    return failed({ kind: 'identity', title, path: ['identity', name] });
  }
  return undefined;
}
