// Made-up values. Each depends on its seed alone, so that a type is sampled alike in every run and release.
import type { CtyType } from '../../src/state/cty';
import { sha256 } from '../../src/support/hash';
import type { Json } from '../../src/support/json';

/** Every made-up text contains this, so that an error which quotes one can be recognised. */
export const MADE_UP = 'madeup';

const UUID = '00000000-0000-4000-8000-000000000000';

const TEXTS: readonly (readonly [name: RegExp, text: string])[] = [
  [/(^|_)(json|policy|document)$/, '{}'],
  [/(^|_)arns?$/, `arn:aws:iam::123456789012:role/${MADE_UP}`],
  [/(^|_)(tenant|object|client|principal|subscription|application)_id$|uuid$/, UUID],
  [/(_at|_time|_date|timestamp)$/, '2024-01-02T03:04:05Z'],
  [/(^|_)(url|uri|endpoint)s?$/, `https://${MADE_UP}.example.com/a`],
  [/cidr/, '192.0.2.0/24'],
  [/(^|_)ip(_address)?$/, '192.0.2.1'],
  [/^(create|read|update|delete)$/, '10m'],
];

export function filledValue(type: CtyType, name: string, seed: string): Json {
  const number = 2 + (Number.parseInt(sha256(seed).slice(0, 6), 16) % 60);
  if (type === 'string') return TEXTS.find(([pattern]) => pattern.test(name))?.[1] ?? `${MADE_UP}${number}`;
  if (type === 'number') return number;
  if (type === 'bool') return true;
  if (type === 'dynamic') return { value: MADE_UP, type: 'string' };
  if (type[0] === 'tuple') return type[1].map((inner, index) => filledValue(inner, name, `${seed}.${index}`));
  if (type[0] !== 'object') return collectionOf(type, filledValue(type[1], name, seed));
  return Object.fromEntries(
    Object.entries(type[1]).map(([key, inner]) => [key, filledValue(inner, key, `${seed}.${key}`)]),
  );
}

/** Wraps `element` in a collection of this type. For an object type it returns the element itself. */
export const collectionOf = ([kind]: CtyType, element: Json): Json =>
  kind === 'object' ? element : kind === 'map' ? { key: element } : [element];
