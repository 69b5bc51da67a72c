import type { ErrorObject, ValidateFunction } from 'ajv';
import { definitions, properties } from '../../schemas/state-v4.schema.json';
import type { Json } from '../support/json';
import type { Flaw } from './model';

export type Fields = Record<string, Json | undefined>;

export interface Field {
  readonly name: string;
  readonly bit: number;
}

/** The known fields of one kind of object. */
export class FieldSet {
  private readonly byKey: Map<string, Field | undefined>;
  private readonly blank: Fields;

  constructor(names: string[]) {
    this.byKey = new Map(names.map((name, index) => [name, { name, bit: 1 << index }]));
    this.blank = Object.fromEntries(names.map((name) => [name, undefined]));
  }

  /** Go matches keys without regard to case, with Unicode folding: `RESOURCES` and `reſources` both work. */
  find(key: string): Field | undefined {
    return this.byKey.get(key) ?? this.byKey.get(foldKey(key));
  }

  /** Always of one shape, which keeps the validators fast. */
  create(): Fields {
    return { ...this.blank };
  }
}

export const foldKey = (key: string): string => key.toUpperCase().toLowerCase();

// The last four identify files that are not a v4 state.
export const TOP_FIELDS = new FieldSet([
  ...Object.keys(properties),
  ...['backend', 'encrypted_data', 'format_version', 'planned_values'],
]);
export const RESOURCE_FIELDS = new FieldSet(Object.keys(definitions.resource.properties));
export const INSTANCE_FIELDS = new FieldSet(Object.keys(definitions.instance.properties));

const EXPECTED: Record<string, string> = {
  terraform_version: 'a version number',
  serial: 'a whole number from 0 to 2^64 - 1',
  schema_version: 'a whole number from 0 to 2^64 - 1',
  identity_schema_version: 'a whole number from 0 to 2^64 - 1',
  mode: '"managed" or "data"',
  status: '"tainted", or absent',
  deposed: 'a key of 8 characters',
  private: 'padded base64',
  attributes_flat: 'an object of strings',
  dependencies: 'a list of strings',
  outputs: 'an object of outputs',
  check_results: 'a list of check results',
};

/** Records each field that the schema refuses, and blanks it so that the rest can still be examined. */
export function dropInvalid(fields: Fields, validate: ValidateFunction, owner: Flaw['owner'], flaws: Flaw[]): void {
  while (!validate(fields as unknown)) {
    const { instancePath, params } = (validate.errors as ErrorObject[])[0] as ErrorObject;
    const field: string = instancePath.split('/')[1] ?? params.missingProperty;
    const expected = EXPECTED[field] ?? `of type ${String(params.type).replace(',null', '').replace(',', ' or ')}`;
    flaws.push({ owner, kind: 'invalid', field, problem: `must be ${expected}` });
    fields[field] = field === 'mode' ? 'managed' : undefined;
  }
}
