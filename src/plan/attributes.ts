// What one planned object changes, by name only.
import type { AttributePath } from '../provider/protocol';
import type { Members } from '../provider/schema';
import { Dynamic, isSameValue, isValueObject, Unknown, type Value, type ValueObject } from '../provider/values';
import type { CtyType } from '../state/cty';
import type { Change } from './outcome';

export type ChangedAttributes = Pick<Change, 'attributes' | 'forcing' | 'isKnockOn' | 'isUnasked'>;

export function holdsUnknown(value: Value | undefined): boolean {
  if (value instanceof Dynamic) return holdsUnknown(value.value);
  return (
    value instanceof Unknown ||
    ((Array.isArray(value) || isValueObject(value)) && Object.values(value).some(holdsUnknown))
  );
}

/** Turns each empty text, list and map into null, and so each unknown value. */
function blanked(value: Value | undefined): Value {
  if (value instanceof Unknown) return null;
  if (Array.isArray(value)) return value.length > 0 ? value.map(blanked) : null;
  if (!isValueObject(value)) return value === '' ? null : (value ?? null);
  const entries = Object.entries(value).map(([key, inner]) => [key, blanked(inner)]);
  return entries.length > 0 ? Object.fromEntries(entries) : null;
}

/** Whether two values differ at most in how they have nothing: as null, as an empty value, or as an unknown one. */
export const differsOnlyInBlanks = (a: Value | undefined, b: Value | undefined, type?: CtyType): boolean =>
  isSameValue(blanked(a), blanked(b), type);

/** Undefined if nothing changes. */
export function changedAttributes(
  members: Members,
  { prior, planned, config }: Record<'prior' | 'planned' | 'config', ValueObject>,
  requiresReplace: readonly AttributePath[],
): ChangedAttributes | undefined {
  const changed = [...members].filter(([name, { type }]) => !isSameValue(prior[name], planned[name], type));
  if (changed.length === 0) return undefined;
  // Attributes that are merely "known after apply" follow from the other changes. They are named only if nothing else
  // changes.
  const causes = (names: string[]): string[] => {
    const own = names.filter((name) => !(planned[name] instanceof Unknown) || config[name] !== null);
    return own.length > 0 ? own : names;
  };
  const names = changed.map(([name]) => name).sort();
  const forcing = causes(names.filter((name) => requiresReplace.some(({ steps }) => steps[0]?.name === name)));
  // Whenever the old SDK plans a change, it also swaps some nulls for empty values. That is not what the user must see.
  const substantial = causes(names).filter(
    (name) =>
      forcing.includes(name) ||
      holdsUnknown(config[name]) ||
      !differsOnlyInBlanks(prior[name], planned[name], members.get(name)?.type),
  );
  const attributes = substantial.length > 0 ? substantial : causes(names);
  const isKnockOn = (forcing.length > 0 ? forcing : attributes).every((name) => holdsUnknown(config[name]));
  return { attributes, forcing, isKnockOn };
}
