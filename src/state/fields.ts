import type { ValidateFunction } from 'ajv';
import * as validators from '../generated/state-v4.mjs';
import type { Json } from '../support/json';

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

/** How a field is read. Only `unsigned`, `names` and `value` are decoded. */
type Reading = 'resources' | 'instances' | 'attributes' | 'identity' | 'presence' | 'unsigned' | 'names' | 'value';

const READINGS = new Map<string, Reading>([
  ['resources', 'resources'],
  ['instances', 'instances'],
  ['attributes', 'attributes'],
  ['identity', 'identity'],
  ['backend', 'presence'],
  ['encrypted_data', 'presence'],
  ['planned_values', 'presence'],
  ['version', 'unsigned'],
  ['serial', 'unsigned'],
  ['schema_version', 'unsigned'],
  ['identity_schema_version', 'unsigned'],
  ['dependencies', 'names'],
]);

/**
 * A known field of the state format, with the position at which it was last read. Objects of one kind nearly always
 * have their keys in the same order and share most values. So comparing bytes with that position saves most of the
 * scanning and decoding.
 */
export class Field {
  /** The value that it last had. Undefined if that was null or not allowed. */
  value: Json | undefined = undefined;
  follower: Field | undefined = undefined;
  /** The offset at which its key last began. The lengths below count from here. */
  start = 0;
  /** The length of the key, including the colon. */
  keyLength = 0;
  /** The length up to the next key or past the end of the object, or 0 if the value cannot be reused. */
  length = 0;
  /** Whether it was the last of its object. */
  wasLast = false;

  constructor(
    readonly name: string,
    readonly bit: number,
    readonly reading: Reading,
    private readonly validate: ValidateFunction | undefined,
  ) {}

  /** Its value in the object that was just read, given the mask of the fields that were found there. */
  valueIn(found: number): Json | undefined {
    return found & this.bit ? this.value : undefined;
  }

  /** Why the schema refuses the value, or undefined if it accepts it. */
  objection(value: Json): string | undefined {
    if (this.validate?.(value as unknown) !== false) return undefined;
    const type = String(this.validate.errors?.[0]?.params.type);
    return `must be ${EXPECTED[this.name] ?? `of type ${type.replace(',null', '').replace(',', ' or ')}`}`;
  }
}

const VALIDATORS = Object.entries(validators);

type Kind = 'top' | 'resource' | 'instance';
type NamesOf<K extends Kind, All = keyof typeof validators> = All extends `${K}_${infer Name}` ? Name : never;

/** The fields that schemas/state-v4.schema.json gives one kind of object. */
export class FieldSet<K extends Kind = Kind, More extends string = never> {
  readonly named: Readonly<Record<NamesOf<K> | More, Field>>;
  /** A placeholder whose `follower` is the first field of the object. */
  readonly opening = new Field('', 0, 'value', undefined);
  private readonly byKey: Map<string, Field>;

  constructor(kind: K, more: readonly More[] = []) {
    const checked = VALIDATORS.flatMap(([key, validate]) =>
      key.startsWith(`${kind}_`) ? [[key.slice(kind.length + 1), validate] as const] : [],
    );
    const all = [...checked, ...more.map((name) => [name, undefined] as const)].map(
      ([name, validate], index) => new Field(name, 1 << index, READINGS.get(name) ?? 'value', validate),
    );
    this.byKey = new Map(all.map((field) => [field.name, field]));
    this.named = Object.fromEntries(this.byKey) as typeof this.named;
  }

  /** Go matches keys without regard to case, with Unicode folding: `RESOURCES` and `reſources` both work. */
  find(key: string): Field | undefined {
    return this.byKey.get(key) ?? this.byKey.get(foldKey(key));
  }
}

export const foldKey = (key: string): string => key.toUpperCase().toLowerCase();

/** These identify files that are not a v4 state. */
export const FOREIGN_FIELDS = ['backend', 'encrypted_data', 'format_version', 'planned_values'] as const;

export type TopFields = FieldSet<'top', (typeof FOREIGN_FIELDS)[number]>['named'];
