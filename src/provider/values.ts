// From the value that a provider returns to the JSON that a state holds.
import { decode } from '@msgpack/msgpack';
import { type CtyType, memberType } from '../state/cty';
import { encodeJson } from '../state/edits';
import type { WireValue } from './protocol';

/** Numbers keep every digit. Keys are sorted, as Terraform sorts them. */
export function toStateJson({ msgpack, json }: WireValue, type: CtyType): string {
  return msgpack.length > 0
    ? encode(decode(msgpack, { useBigInt64: true }), type)
    : Buffer.from(json).toString() || 'null';
}

function encode(value: unknown, type: CtyType): string {
  // An unknown value comes as an extension. Terraform stores it as null.
  const isUnknown =
    typeof value === 'object' &&
    value !== null &&
    !Array.isArray(value) &&
    Object.getPrototypeOf(value) !== Object.prototype;
  if (value === null || value === undefined || isUnknown) return 'null';
  if (type === 'dynamic') {
    const [typeJson, inner] = value as [Uint8Array, unknown];
    const actual = Buffer.from(typeJson).toString();
    return `{"value":${encode(inner, JSON.parse(actual))},"type":${actual}}`;
  }
  // A number that fits no machine type comes as a string of its digits.
  if (typeof type === 'string') return type === 'string' ? encodeJson(value as string) : String(value);
  const inner = (key: string | number, item: unknown): string => encode(item, memberType(type, key) ?? 'string');
  if (Array.isArray(value)) return `[${value.map((item, index) => inner(index, item))}]`;
  const entries = Object.entries(value as object).sort(([a], [b]) => (a < b ? -1 : 1));
  return `{${entries.map(([key, item]) => `${encodeJson(key)}:${inner(key, item)}`)}}`;
}
