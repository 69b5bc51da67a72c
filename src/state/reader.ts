import { remember } from '../support/collections';
import type { Json } from '../support/json';
import { type ProviderConfig, parseProviderConfig } from '../terraform/provider-address';
import type { EarlierReading } from './earlier-reading';
import { type Field, FieldSet, FOREIGN_FIELDS, type TopFields } from './fields';
import { COLON, JsonScanner, OPEN_ARRAY, OPEN_OBJECT, type Span } from './json-scanner';
import { type Flaw, Instance, Resource } from './model';
import { ValueCache } from './value-cache';
import { textOfFirstSmall } from './warm-up';

const MAX_UNSIGNED = 2n ** 64n - 1n;

const parseSharedConfig = (text: string): ProviderConfig | undefined => parseProviderConfig(text, false);
const parseOwnConfig = (text: string): ProviderConfig | undefined => parseProviderConfig(text, true);

/** One pass over a state: validates all of it, and decodes everything but the attributes. */
export class StateReader {
  readonly json: JsonScanner;
  readonly flaws: Flaw[] = [];
  readonly spans = new Map<string, Span>();
  resources: Resource[] = [];
  private readonly resourceFields = new FieldSet('resource');
  private readonly instanceFields = new FieldSet('instance');
  private readonly cache: ValueCache;
  private readonly configs = new Map<string, ProviderConfig | undefined>();
  private readonly instanceConfigs = new Map<string, ProviderConfig | undefined>();
  private readonly dependencyNames = new Map<string, string>();
  private readonly lists: ValueCache;

  constructor(
    bytes: Buffer,
    private readonly earlier: EarlierReading | undefined,
  ) {
    this.json = new JsonScanner(bytes, 0, textOfFirstSmall(bytes));
    this.cache = new ValueCache(this.json);
    this.lists = new ValueCache(this.json, (list) => this.shareNames(list));
  }

  readTop(): TopFields {
    const fields = new FieldSet('top', FOREIGN_FIELDS);
    this.readObject(fields, undefined);
    this.json.expectEnd();
    return fields.named;
  }

  /** Stores the values in `known`. Returns a bit mask of the fields that it found. */
  private readObject(known: Pick<FieldSet, 'clear' | 'find' | 'opening'>, owner: Flaw['owner']): number {
    const { json } = this;
    known.clear();
    if (json.next !== OPEN_OBJECT) {
      if (json.next !== 0x6e) this.flaws.push({ owner, kind: 'invalid', field: '', problem: 'must be an object' });
      json.skipValue();
      return 0;
    }
    let seen = 0;
    let previous = known.opening;
    for (let more = json.enter(); more; more = json.nextMember()) {
      const expected = previous.follower;
      const same = expected ? json.agreement(expected.start, expected.length || expected.keyLength) : 0;
      const field = expected && same >= expected.keyLength ? expected : this.readKey(known);
      if (!field) {
        json.skipValue();
        continue;
      }
      if (seen & field.bit) this.flaws.push({ owner, kind: 'repeated', field: field.name, problem: 'stands twice' });
      seen |= field.bit;
      if (field === expected && field.length > 0 && same >= field.length) {
        field.value = field.lastValue;
        json.at += field.length - 1;
      } else {
        this.readMember(field, owner);
      }
      previous.follower = field;
      previous = field;
    }
    return seen;
  }

  /** Leaves the cursor at a known field's key, and past the colon of any other. */
  private readKey(known: Pick<FieldSet, 'find'>): Field | undefined {
    const { json } = this;
    const start = json.at;
    json.skipKey();
    const field = known.find(this.cache.decode(start, json.end) as string);
    if (!field) return undefined;
    field.keyLength = json.bytes.indexOf(COLON, json.end) + 1 - start;
    field.length = 0;
    json.at = start;
    return field;
  }

  private readMember(field: Field, owner: Flaw['owner']): void {
    const { json } = this;
    field.start = json.at;
    field.length = 0;
    field.value = undefined;
    json.moveTo(field.start + field.keyLength);
    const start = json.at;
    const value = this.readField(field.name, owner);
    if (!owner) this.spans.set(field.name, { start, end: json.end });
    if (value === undefined) return;
    const problem = field.objection(value);
    if (problem) {
      this.flaws.push({ owner, kind: 'invalid', field: field.name, problem });
      return;
    }
    field.value = field.lastValue = value ?? undefined;
    if (owner) field.length = json.at + 1 - field.start;
  }

  /** The value for the schema to judge, unless the field is one of the large ones, which are never decoded whole. */
  private readField(name: string, owner: Flaw['owner']): Json | undefined {
    const { json } = this;
    const start = json.at;
    if (name === 'resources' && json.next === OPEN_ARRAY) return void this.readResources();
    if (name === 'instances' && json.next === OPEN_ARRAY) return void this.readInstances(owner as Resource);
    json.skipValue();
    switch (name) {
      case 'attributes':
        (owner as Instance).attributesStart = start;
        (owner as Instance).attributesEnd = json.end;
        return undefined;
      case 'identity':
        (owner as Instance).hasIdentity = json.bytes[start] !== 0x6e;
        return undefined;
      case 'backend':
      case 'encrypted_data':
      case 'planned_values':
        return true;
      case 'version':
      case 'serial':
      case 'schema_version':
      case 'identity_schema_version':
        return this.readUnsigned(start);
      case 'dependencies':
        return this.lists.decode(start, json.end);
      default:
        return this.cache.decode(start, json.end);
    }
  }

  /** Go refuses `4.0` and `1e3` for an integer. Such a spelling is kept as text, for the schema to refuse too. */
  private readUnsigned(start: number): Json {
    const { bytes, end } = this.json;
    const value = this.cache.decode(start, end);
    if (typeof value !== 'number' || end - start === 1) return value;
    const text = bytes.toString('latin1', start, end);
    return /^\d+$/.test(text) && BigInt(text) <= MAX_UNSIGNED ? value : text;
  }

  private readResources(): void {
    const { json } = this;
    this.resources = [];
    for (let more = json.enter(); more; more = json.nextElement())
      this.resources.push(this.earlier?.reuse(json) ?? this.readResource());
  }

  private readResource(): Resource {
    const resource = new Resource(this.json, this.json.at);
    const { module, mode, type, name, each, provider } = this.resourceFields.named;
    const seen = this.readObject(this.resourceFields, resource);
    if (!(seen & mode.bit))
      this.flaws.push({ owner: resource, kind: 'invalid', field: 'mode', problem: mode.objection(null) as string });
    resource.end = this.json.end;
    resource.module = (module.value ?? '') as string;
    resource.mode = (mode.value ?? 'managed') as string;
    resource.type = (type.value ?? '') as string;
    resource.name = (name.value ?? '') as string;
    resource.each = each.value as string | undefined;
    if (provider.value) {
      resource.providerText = provider.value as string;
      resource.config = remember(this.configs, resource.providerText, parseSharedConfig);
    }
    this.earlier?.passOver(resource);
    return resource;
  }

  private readInstances(resource: Resource): void {
    const { json } = this;
    // Most resources have one instance. A list that began empty would reserve room for 17.
    resource.instances = json.enter() ? [this.readInstance(resource)] : [];
    if (resource.instances.length > 0) while (json.nextElement()) resource.instances.push(this.readInstance(resource));
  }

  private readInstance(resource: Resource): Instance {
    const instance = new Instance(resource, this.json.at);
    const fields = this.instanceFields.named;
    this.readObject(this.instanceFields, instance);
    const key = fields.index_key.value as string | number | undefined;
    instance.end = this.json.end;
    instance.key = typeof key === 'number' ? Math.trunc(key) : key;
    instance.schemaVersion = (fields.schema_version.value ?? 0) as number;
    instance.sensitiveSteps = fields.sensitive_attributes.value;
    instance.dependencies = fields.dependencies.value as string[] | undefined;
    if (fields.deposed.value || fields.status.value || fields.provider.value || fields.attributes_flat.value) {
      const providerText = (fields.provider.value || undefined) as string | undefined;
      instance.extras = {
        deposed: (fields.deposed.value || undefined) as string | undefined,
        isTainted: fields.status.value === 'tainted',
        providerText,
        config: providerText ? remember(this.instanceConfigs, providerText, parseOwnConfig) : undefined,
        flatAttributes: fields.attributes_flat.value as Record<string, string> | undefined,
      };
    }
    return instance;
  }

  /** Dependencies are stored transitively and can be a third of a file. Each name is kept once. */
  private shareNames(list: Json): Json {
    if (!Array.isArray(list)) return list;
    return list.map((name) => (typeof name === 'string' ? remember(this.dependencyNames, name, String) : (name ?? '')));
  }
}
