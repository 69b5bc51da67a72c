import type { ErrorObject, ValidateFunction } from 'ajv';
import type { Path } from './json';

export type Validator = ValidateFunction;

/** Turns an ajv error into a path and a phrase that can follow the path in a sentence. */
export function describeSchemaError({ instancePath, keyword, params, message }: ErrorObject): [Path, string] {
  const path = instancePath
    .split('/')
    .slice(1)
    .map((step) => (/^\d+$/.test(step) ? Number(step) : step));
  if (keyword === 'additionalProperties') return [[...path, params.additionalProperty], 'is not a known key'];
  if (keyword === 'required') return [path, `lacks "${params.missingProperty}"`];
  if (keyword === 'enum') return [path, `must be one of ${params.allowedValues.filter(Boolean).join(', ')}`];
  return [path, message ?? 'is not valid'];
}
