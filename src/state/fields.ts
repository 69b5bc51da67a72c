import type { ErrorObject, ValidateFunction } from 'ajv';
import { definitions, properties } from '../../schemas/state-v4.schema.json';
import type { Json } from '../support/json';
import type { Flaw } from './model';

export type Fields = Record<string, Json | undefined>;

export interface Field {
  readonly name: string;
  readonly index: number;
  /** The key and its colon, as Terraform writes them. */
  readonly spelling: DataView;
  /** What came after it last time. Objects of one kind nearly always have their keys in one order. */
  follower: Field | undefined;
}

/** The known fields of one kind of object, and their values in the one that is being read. */
export class FieldSet {
  readonly values: (Json | undefined)[];
  /** `values` by name. Reusing one object spares a state's reading a third of its time. */
  readonly named: Fields = {};
  /** Its `follower` is the first field. */
  readonly opening: Pick<Field, 'follower'> = { follower: undefined };
  private readonly byKey: Map<string, Field>;

  constructor(names: string[]) {
    const values = names.map((): Json | undefined => undefined);
    this.values = values;
    this.byKey = new Map();
    for (const [index, name] of names.entries()) {
      const spelling = new DataView(Uint8Array.from(Buffer.from(`"${name}":`)).buffer);
      this.byKey.set(name, { name, index, spelling, follower: undefined });
      const set = (value: Json | undefined): void => {
        values[index] = value;
      };
      Object.defineProperty(this.named, name, { get: () => values[index], set });
    }
  }

  /** Go matches keys without regard to case, with Unicode folding: `RESOURCES` and `reſources` both work. */
  find(key: string): Field | undefined {
    return this.byKey.get(key) ?? this.byKey.get(foldKey(key));
  }

  clear(): void {
    for (let index = 0; index < this.values.length; index++) this.values[index] = undefined;
  }
}

export const foldKey = (key: string): string => key.toUpperCase().toLowerCase();

// The last four identify files that are not a v4 state.
const TOP_NAMES = [...Object.keys(properties), 'backend', 'encrypted_data', 'format_version', 'planned_values'];

export const TOP_FIELDS = new FieldSet(TOP_NAMES);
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
