// Terraform's values, as they travel between it and a provider and as a state holds them.
import { Decoder, Encoder, ExtData } from '@msgpack/msgpack';
import { type CtyType, isCtyType, memberType } from '../state/cty';
import { encodeJson } from '../state/edits';
import { DoctorError } from '../support/errors';
import { isObject, type Json, parseJson } from '../support/json';
import type { WireValue } from './protocol';
import type { Members } from './schema';

/** A number that a JavaScript number would not hold exactly. */
export class ExactNumber {
  constructor(readonly text: string) {}
}

/** Known only after the apply. `wire` keeps what is known of it already, such as that it is not null. */
export class Unknown {
  constructor(readonly wire: ExtData) {}
}

export const UNKNOWN = new Unknown(new ExtData(0, Uint8Array.of(0)));

/** A value whose type the schema leaves open. */
export class Dynamic {
  constructor(
    readonly type: CtyType,
    readonly value: Value,
  ) {}
}

export type Value = null | boolean | string | number | ExactNumber | Unknown | Dynamic | Value[] | ValueObject;

/** An object or a map. Those made here have no prototype, so any key is safe. */
export type ValueObject = { [key: string]: Value };

export const isValueObject = (value: Value | undefined): value is ValueObject =>
  isObject(value) && !(value instanceof ExactNumber || value instanceof Unknown || value instanceof Dynamic);

// The library refuses the key `__proto__`, which a user's map may have. So each key is read with a prefix.
const KEY_PREFIX = '.';
const utf8 = new TextDecoder('utf-8', { ignoreBOM: true });
const decoder = new Decoder({
  useBigInt64: true,
  keyDecoder: {
    canBeCached: () => true,
    decode: (bytes, offset, length) => KEY_PREFIX + utf8.decode(bytes.subarray(offset, offset + length)),
  },
  rawStrings: true,
});
const encoder = new Encoder({ useBigInt64: true, maxDepth: 1000 });

/** Like Terraform, this refuses MessagePack that does not fit the type. It then throws a DoctorError. */
export function decodeValue(wire: WireValue | null | undefined, type: CtyType): Value {
  if (wire?.msgpack?.length) return fromMsgpack(decoder.decode(wire.msgpack), type);
  return wire?.json?.length ? valueFromJson(parseJson(utf8.decode(wire.json)), type) : null;
}

/** An attribute that the value lacks becomes null, and one that the type lacks is dropped. */
export const encodeValue = (value: Value, type: CtyType): WireValue => ({
  msgpack: encoder.encode(toMsgpack(value, type)),
  json: new Uint8Array(),
});

/** Fits a state's JSON to a type, which may be that of another version. Whatever does not fit becomes null. */
export function valueFromJson(json: Json | undefined, type: CtyType): Value {
  if (json === null || json === undefined) return null;
  if (type === 'dynamic') {
    const actual = isObject(json) ? json.type : undefined;
    return isObject(json) && isCtyType(actual) ? new Dynamic(actual, valueFromJson(json.value, actual)) : null;
  }
  if (typeof type !== 'string') return mapMembers(json, type, valueFromJson);
  if (typeof json === 'object') return null;
  const text = String(json);
  if (type === 'string') return text;
  if (type === 'bool') return text === 'true' || text === 'false' ? text === 'true' : null;
  if (!/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text)) return null;
  // Terraform reads a fraction such as 0.1 with more precision than a JavaScript number has.
  return /^-?\d{1,15}$/.test(text) ? Number(text) : new ExactNumber(text);
}

/** What Terraform sends for a block in which nothing is set. */
export function emptyObject(members: Members): ValueObject {
  const object: ValueObject = Object.create(null);
  for (const [name, { isBlock, nesting, type, members: inner }] of members) {
    if (!isBlock || nesting === 'single' || type === 'dynamic') object[name] = null;
    else if (nesting === 'group') object[name] = emptyObject(inner as Members);
    else object[name] = nesting === 'map' ? Object.create(null) : [];
  }
  return object;
}

/** If the type is given, the order within a set is ignored. An unknown value never equals anything, not even itself. */
export function isSameValue(a: Value | undefined, b: Value | undefined, type?: CtyType): boolean {
  if (a instanceof Unknown || b instanceof Unknown) return false;
  if (a instanceof Dynamic && b instanceof Dynamic) return isSameValue(a.value, b.value, a.type);
  if (a instanceof ExactNumber || b instanceof ExactNumber) return digitsOf(a) === digitsOf(b);
  const typeAt = (key: string | number) => (typeof type === 'object' ? memberType(type, key) : undefined);
  if (Array.isArray(a) && Array.isArray(b)) {
    const isAt = (item: Value, index: number): boolean => isSameValue(item, b[index], typeAt(index));
    const isAnywhere = (item: Value): boolean => type?.[0] === 'set' && b.some((_, index) => isAt(item, index));
    return a.length === b.length && a.every((item, index) => isAt(item, index) || isAnywhere(item));
  }
  if (!isValueObject(a) || !isValueObject(b)) return (a ?? null) === (b ?? null);
  const keys = Object.keys(a);
  const isEqualAt = (key: string): boolean => Object.hasOwn(b, key) && isSameValue(a[key], b[key], typeAt(key));
  return keys.length === Object.keys(b).length && keys.every(isEqualAt);
}

/** As Terraform would store it: numbers keep every digit, keys are sorted, and an unknown value is null. */
export const toStateJson = (wire: WireValue, type: CtyType): string =>
  wire.msgpack.length > 0 ? valueToJson(decodeValue(wire, type)) : utf8.decode(Buffer.from(wire.json)) || 'null';

export function valueToJson(value: Value): string {
  if (value instanceof Unknown) return 'null';
  if (value instanceof ExactNumber) return value.text;
  if (value instanceof Dynamic) return `{"value":${valueToJson(value.value)},"type":${JSON.stringify(value.type)}}`;
  if (Array.isArray(value)) return `[${value.map(valueToJson)}]`;
  if (!isValueObject(value)) return typeof value === 'string' ? encodeJson(value) : String(value);
  const entries = Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `${encodeJson(key)}:${valueToJson(item)}`)}}`;
}

const digitsOf = (value: Value | undefined): string | undefined =>
  value instanceof ExactNumber ? value.text : typeof value === 'number' ? String(value) : undefined;

function fromMsgpack(raw: unknown, type: CtyType): Value {
  if (raw === null || raw === undefined) return null;
  if (raw instanceof ExtData) return new Unknown(raw);
  if (!hasShapeOf(raw, type)) throw new DoctorError("the provider's value does not fit its own schema");
  if (type === 'dynamic') {
    const [typeJson, inner] = raw as [Uint8Array, unknown];
    const actual: CtyType = JSON.parse(utf8.decode(typeJson));
    return new Dynamic(actual, fromMsgpack(inner, actual));
  }
  if (typeof type !== 'string') return mapMembers(raw, type, fromMsgpack, KEY_PREFIX);
  if (typeof raw === 'bigint') return Number.isSafeInteger(Number(raw)) ? Number(raw) : new ExactNumber(String(raw));
  if (!(raw instanceof Uint8Array)) return raw as number | boolean;
  // A number that fits no machine type comes as a string of its digits.
  return type === 'number' ? new ExactNumber(utf8.decode(raw)) : utf8.decode(raw);
}

/** Looks at the value itself, and not at its members. Strings are still bytes here. */
function hasShapeOf(raw: unknown, type: CtyType): boolean {
  const isText = raw instanceof Uint8Array;
  if (type === 'string') return isText;
  if (type === 'bool') return typeof raw === 'boolean';
  if (type === 'number') return isText || typeof raw === 'number' || typeof raw === 'bigint';
  if (type === 'dynamic') return Array.isArray(raw) && raw.length === 2 && raw[0] instanceof Uint8Array;
  if (type[0] === 'tuple') return Array.isArray(raw) && raw.length === type[1].length;
  if (type[0] === 'list' || type[0] === 'set') return Array.isArray(raw);
  if (!isObject(raw) || isText) return false;
  if (type[0] !== 'object') return true;
  const names = Object.keys(type[1]);
  return Object.keys(raw).length === names.length && names.every((name) => Object.hasOwn(raw, KEY_PREFIX + name));
}

function toMsgpack(value: Value | undefined, type: CtyType): unknown {
  if (value instanceof Unknown) return value.wire;
  if (value instanceof ExactNumber) return value.text;
  if (value instanceof Dynamic) return [Buffer.from(JSON.stringify(value.type)), toMsgpack(value.value, value.type)];
  if (typeof type !== 'string') return mapMembers(value, type, toMsgpack);
  // The library would send a whole number of more than 32 bits as a float.
  return Number.isSafeInteger(value) && Math.abs(value as number) >= 2 ** 31
    ? BigInt(value as number)
    : (value ?? null);
}

/**
 * Converts each member of a collection whose keys start with `prefix`. Returns null if it does not have the type's
 * shape.
 */
function mapMembers<In, Out>(
  collection: unknown,
  type: Exclude<CtyType, string>,
  convert: (member: In, type: CtyType) => Out,
  prefix = '',
): Out[] | Record<string, Out> | null {
  if (type[0] !== 'object' && type[0] !== 'map') {
    return Array.isArray(collection)
      ? collection.map((item, at) => convert(item, memberType(type, at) ?? 'string'))
      : null;
  }
  if (!isObject(collection)) return null;
  const keys =
    type[0] === 'object' ? Object.keys(type[1]) : Object.keys(collection).map((key) => key.slice(prefix.length));
  const result: Record<string, Out> = Object.create(null);
  for (const key of keys) {
    const member = Object.hasOwn(collection, prefix + key) ? collection[prefix + key] : null;
    result[key] = convert(member as In, memberType(type, key) as CtyType);
  }
  return result;
}
