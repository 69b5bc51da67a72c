// What one planned object changes, by name only.
import type { AttributePath } from '../provider/protocol';
import type { Members } from '../provider/schema';
import { Dynamic, isSameValue, isValueObject, Unknown, type Value, type ValueObject } from '../provider/values';
import type { Change } from './outcome';

export type ChangedAttributes = Pick<Change, 'attributes' | 'forcing' | 'isKnockOn'>;

export function holdsUnknown(value: Value | undefined): boolean {
  if (value instanceof Dynamic) return holdsUnknown(value.value);
  return (
    value instanceof Unknown ||
    ((Array.isArray(value) || isValueObject(value)) && Object.values(value).some(holdsUnknown))
  );
}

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
  const attributes = causes(names);
  const forcing = causes(names.filter((name) => requiresReplace.some(({ steps }) => steps[0]?.name === name)));
  const isKnockOn = (forcing.length > 0 ? forcing : attributes).every((name) => holdsUnknown(config[name]));
  return { attributes, forcing, isKnockOn };
}
