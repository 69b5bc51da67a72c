// The checks that Terraform makes of what an upgrader returns.
import type { WireValue } from '../provider/protocol';
import type { Members } from '../provider/schema';
import { Dynamic, decodeValue, isValueObject, Unknown, type Value } from '../provider/values';
import type { CtyType } from '../state/cty';
import { orElse } from '../support/errors';
import type { Failure } from './outcome';

/** The path names only the top-level attribute, because the keys of a map are the user's own text. */
export function flawOf(
  wire: WireValue | null | undefined,
  { type, members }: { readonly type: CtyType; readonly members?: Members },
): Pick<Failure, 'title' | 'path'> | undefined {
  const object = orElse(undefined, () => decodeValue(wire, type));
  if (object === undefined) return { title: 'the result of the upgrade does not fit its own schema' };
  if (object instanceof Unknown) return { title: 'the result of the upgrade is unknown' };
  if (!isValueObject(object)) return undefined;
  for (const name in object) {
    const value = object[name] as Value;
    if (holdsUnknown(value)) return { title: 'the upgrade returns an unknown value', path: [name] };
    if (setsWriteOnly(name, value, members))
      return { title: 'the upgrade returns a value for a write-only attribute', path: [name] };
  }
  return undefined;
}

function holdsUnknown(value: Value): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (value instanceof Dynamic) return holdsUnknown(value.value);
  return value instanceof Unknown || Object.values(value).some(holdsUnknown);
}

function setsWriteOnly(name: string, value: Value, siblings: Members | undefined): boolean {
  const { isWriteOnly, members, nesting } = siblings?.get(name) ?? {};
  if (value === null || isWriteOnly || !members) return value !== null && Boolean(isWriteOnly);
  const objects: Value[] = nesting === 'single' || nesting === 'group' ? [value] : Object.values(value);
  return objects
    .filter(isValueObject)
    .some((object) => Object.entries(object).some(([key, inner]) => setsWriteOnly(key, inner, members)));
}
