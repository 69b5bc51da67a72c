import { isDeepStrictEqual } from 'node:util';

type Values = Readonly<Record<string, unknown>>;

/**
 * The top-level attributes that a plan changes. An attribute that only becomes unknown follows from the others,
 * so it is named only when there are no others.
 */
export function changedAttributes(prior: Values, planned: Values, isUnknown: (name: string) => boolean): string[] {
  const changed = Object.keys({ ...prior, ...planned })
    .filter((name) => !isDeepStrictEqual(prior[name] ?? null, planned[name] ?? null))
    .sort();
  const known = changed.filter((name) => !isUnknown(name));
  return known.length > 0 ? known : changed;
}
