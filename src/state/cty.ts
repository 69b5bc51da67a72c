// Terraform's value types in their JSON form, as outputs and dynamically typed attributes store them.
import { isObject, type Json, type JsonObject } from '../support/json';

export type CtyType =
  | 'string'
  | 'number'
  | 'bool'
  | 'dynamic'
  | readonly ['list' | 'set' | 'map', CtyType]
  | readonly ['tuple', readonly CtyType[]]
  | readonly ['object', Readonly<Record<string, CtyType>>];

export function isCtyType(type: unknown): type is CtyType {
  if (!Array.isArray(type)) return type === 'string' || type === 'number' || type === 'bool' || type === 'dynamic';
  const [kind, inner] = type;
  if (kind === 'object') return type.length <= 3 && isObject(inner) && Object.values(inner).every(isCtyType);
  if (type.length !== 2) return false;
  if (kind === 'tuple') return Array.isArray(inner) && inner.every(isCtyType);
  return (kind === 'list' || kind === 'set' || kind === 'map') && isCtyType(inner);
}

/** `mixed` is a collection of dynamic values whose types differ, on which Terraform panics. */
export type Misfit = 'mismatch' | 'mixed';

/** Returns why Terraform could not decode `value` as `type`. Terraform converts freely between primitive types. */
export function misfitOf(value: Json | undefined, type: CtyType): Misfit | undefined {
  if (value === null) return undefined;
  if (value === undefined) return 'mismatch';
  if (type === 'dynamic') {
    return isObject(value) && isCtyType(value.type) ? misfitOf(value.value, value.type) : 'mismatch';
  }
  if (typeof type === 'string') return fitsPrimitive(value, type) ? undefined : 'mismatch';
  if (type[0] === 'object' || type[0] === 'map' ? !isObject(value) : !Array.isArray(value)) return 'mismatch';
  if (type[0] === 'tuple' && type[1].length !== (value as Json[]).length) return 'mismatch';

  for (const key in value as JsonObject) {
    const inner = memberType(type, key);
    const misfit = inner ? misfitOf((value as JsonObject)[key], inner) : 'mismatch';
    if (misfit) return misfit;
  }
  return type[1] === 'dynamic' && holdsSeveralTypes(Object.values(value)) ? 'mixed' : undefined;
}

/** The type of one element or attribute of a collection. */
export function memberType(type: Exclude<CtyType, string>, key: string | number): CtyType | undefined {
  if (type[0] === 'tuple') return type[1][Number(key)];
  if (type[0] === 'object') return Object.hasOwn(type[1], key) ? type[1][key] : undefined;
  return type[1];
}

const ZEROS: Record<string, Json | undefined> = { string: '', number: 0, bool: false, list: [], set: [], map: {} };

/** The zero value of a type, or null if the type has none. */
export const zeroValue = (type: CtyType): Json => ZEROS[typeof type === 'string' ? type : type[0]] ?? null;

function fitsPrimitive(value: Json, type: 'string' | 'number' | 'bool'): boolean {
  if (type === 'string') return typeof value !== 'object';
  if (typeof value !== 'string') return typeof value === (type === 'bool' ? 'boolean' : 'number');
  return type === 'bool' ? /^(true|false|1|0)$/.test(value) : /^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$/.test(value);
}

const holdsSeveralTypes = (members: Json[]): boolean =>
  new Set(members.filter(isObject).map((member) => JSON.stringify(member.type))).size > 1;
