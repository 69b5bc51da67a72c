// The provider gives each list and map one element type. Where the schema leaves a field open, the value decides its
// type, so two members can end up with different ones. A shape is the part of a schema that leads to such fields.
import { type ConfigValue, configAt, isConfigObject, UNKNOWN } from '../../evidence/configuration/model';
import type { Path } from '../../support/json';

export type Collection = 'list' | 'map';

export type Shape =
  | { readonly kind: 'open' }
  | { readonly kind: 'object'; readonly fields: Readonly<Record<string, Shape>> }
  | { readonly kind: Collection; readonly of: Shape };

export const OPEN: Shape = { kind: 'open' };

export interface Clash {
  readonly collection: Collection;
  /**
   * The path of the collection. It stops at the first map, because a map's keys are the user's text and are not shown.
   */
  readonly path: Path;
  /** The path inside the members at which two of them differ. */
  readonly field: Path;
}

type Value = ConfigValue | undefined;

/** This many members are compared with the rest. One is not enough, because it may be partly unknown. */
const MOST_COMPARED = 8;

export function findClashes(value: Value, shape: Shape, path: Path = [], isInMap = false): Clash[] {
  const inside = (member: Value, inner: Shape, step: string | number): Clash[] =>
    findClashes(
      member,
      inner,
      isInMap || shape.kind === 'map' ? path : [...path, step],
      isInMap || shape.kind === 'map',
    );
  if (shape.kind === 'open' || value === undefined) return [];
  if (shape.kind === 'object') {
    if (!isConfigObject(value)) return [];
    return Object.entries(shape.fields).flatMap(([name, field]) => inside(configAt(value, name), field, name));
  }
  const members = membersOf(value, shape.kind);
  const nested = members.flatMap((member, index) => inside(member, shape.of, index));
  for (const [index, one] of members.slice(0, MOST_COMPARED).entries()) {
    for (const other of members.slice(index + 1)) {
      const field = difference(one, other, shape.of);
      if (field) return [...nested, { collection: shape.kind, path, field }];
    }
  }
  return nested;
}

function membersOf(value: Value, collection: Collection): ConfigValue[] {
  if (collection === 'list') return Array.isArray(value) ? value : [];
  return isConfigObject(value) ? Object.values(value) : [];
}

/**
 * Finds the first open field whose type certainly differs between the two. An absent field counts as a type of its own.
 */
function difference(a: Value, b: Value, shape: Shape): Path | undefined {
  if (a === UNKNOWN || b === UNKNOWN || (a == null && b == null)) return undefined;
  if (shape.kind === 'open') return typesDiffer(a ?? null, b ?? null) ? [] : undefined;
  if (shape.kind !== 'object') return difference(membersOf(a, shape.kind)[0], membersOf(b, shape.kind)[0], shape.of);
  for (const [name, field] of Object.entries(shape.fields)) {
    const rest = difference(configAt(a, name), configAt(b, name), field);
    if (rest) return [name, ...rest];
  }
  return undefined;
}

/** Terraform reads a literal as objects and tuples, whose keys and lengths are part of their types. */
function typesDiffer(a: ConfigValue, b: ConfigValue): boolean {
  if (a === UNKNOWN || b === UNKNOWN) return false;
  if (a === null || b === null) return a !== b;
  if (typeof a !== 'object' || typeof b !== 'object') return typeof a !== typeof b;
  if (Array.isArray(a) !== Array.isArray(b) || Object.keys(a).length !== Object.keys(b).length) return true;
  return Object.entries(a).some(([key, member]) => {
    const other = configAt(b, Array.isArray(b) ? Number(key) : key);
    return other === undefined || typesDiffer(member, other);
  });
}
