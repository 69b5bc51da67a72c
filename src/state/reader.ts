import { remember } from '../support/collections';
import type { Json } from '../support/json';
import { type ProviderConfig, parseProviderConfig } from '../terraform/provider-address';
import type { EarlierReading } from './earlier-reading';
import { type Field, FieldSet, FOREIGN_FIELDS, type TopFields } from './fields';
import { type JsonScanner, OPEN_ARRAY, OPEN_OBJECT, type Span } from './json-scanner';
import { parseSpan } from './json-spans';
import { Kinds } from './kinds';
import { type Flaw, Instance, type InstanceExtras, Resource } from './model';
import { ValueCache } from './value-cache';

const MAX_UNSIGNED = 2n ** 64n - 1n;

const parseOwnConfig = (text: string): ProviderConfig | undefined => parseProviderConfig(text, true);

/** One pass over a state: validates all of it, and decodes everything but the attributes. */
export class StateReader {
  readonly flaws: Flaw[] = [];
  readonly spans = new Map<string, Span>();
  /** Dependencies are stored transitively and can be a third of a file. Each name is kept once. */
  readonly dependencyNames: Map<string, string>;
  resources: Resource[] = [];
  kinds = new Kinds();
  private readonly resourceFields = new FieldSet('resource');
  private readonly instanceFields = new FieldSet('instance');
  private readonly keys: ValueCache<string>;
  /** The values that were allowed, by the bytes of key and value. A key has one schema wherever it stands. */
  private readonly values: ValueCache<Json>;
  private readonly ownConfigs = new Map<string, ProviderConfig | undefined>();

  constructor(
    readonly json: JsonScanner,
    private readonly earlier: EarlierReading | undefined,
  ) {
    this.keys = new ValueCache(this.json);
    this.values = new ValueCache(this.json);
    this.dependencyNames = new Map(earlier?.state.dependencyNames);
  }

  readTop(): TopFields {
    const fields = new FieldSet('top', FOREIGN_FIELDS);
    this.readObject(fields, undefined);
    this.json.expectEnd();
    return fields.named;
  }

  /** Stores the values in `known`. Returns a bit mask of the fields that it found. */
  private readObject(known: Pick<FieldSet, 'find' | 'opening'>, owner: Flaw['owner']): number {
    const { json } = this;
    if (json.next !== OPEN_OBJECT) {
      if (json.next !== 0x6e) this.flaws.push({ owner, kind: 'invalid', field: '', problem: 'must be an object' });
      json.skipValue();
      return 0;
    }
    let found = 0;
    let previous = known.opening;
    for (let more = json.enter(); more; ) {
      const expected = previous.follower;
      const same = expected ? json.agreement(expected.start, json.at, expected.length || expected.keyLength) : 0;
      const field = expected && same >= expected.keyLength ? expected : this.readKey(known);
      if (!field) {
        json.skipValue();
        more = json.nextMember();
        continue;
      }
      if (found & field.bit) this.flaws.push({ owner, kind: 'repeated', field: field.name, problem: 'stands twice' });
      found |= field.bit;
      if (field.length > 0 && same >= field.length) json.moveTo(json.at + field.length);
      else this.readMember(field, owner);
      more = !field.wasLast;
      if (field !== expected) previous.follower = field;
      previous = field;
    }
    return found;
  }

  /** Leaves the cursor at a known field's key, and past the colon of any other. */
  private readKey(known: Pick<FieldSet, 'find'>): Field | undefined {
    const { json, keys } = this;
    const start = json.at;
    const keyLength = json.skipKey() - start;
    let key = keys.recall(start, json.end);
    if (key === undefined) {
      key = parseSpan(json.bytes, { start, end: json.end }) as string;
      keys.keep(start, json.end, key);
    }
    const field = known.find(key);
    if (!field) return undefined;
    field.keyLength = keyLength;
    field.length = 0;
    json.at = start;
    return field;
  }

  /** Passes the member, and the comma or brace after it. */
  private readMember(field: Field, owner: Flaw['owner']): void {
    const { json } = this;
    field.start = json.at;
    json.moveTo(field.start + field.keyLength);
    const start = json.at;
    const value = this.readValue(field, owner);
    if (!owner) this.spans.set(field.name, { start, end: json.end });
    field.value = value ?? undefined;
    field.wasLast = !json.nextMember();
    field.length = owner && value !== undefined ? (field.wasLast ? json.end : json.at) - field.start : 0;
  }

  /** Undefined if the value is not allowed, or is one of the large ones, which are never decoded whole. */
  private readValue(field: Field, owner: Flaw['owner']): Json | undefined {
    const { json } = this;
    const { reading } = field;
    const start = json.at;
    if (reading === 'resources' && json.next === OPEN_ARRAY) return void this.readResources();
    if (reading === 'instances' && json.next === OPEN_ARRAY) return void this.readInstances(owner as Resource);
    json.skipValue();
    if (reading === 'presence') return true;
    if (reading !== 'attributes' && reading !== 'identity')
      return this.values.recall(field.start, json.end) ?? this.decode(field, start, owner);
    const instance = owner as Instance;
    if (reading === 'identity') instance.hasIdentity = json.bytes[start] !== 0x6e;
    else {
      instance.attributesStart = start;
      instance.attributesEnd = json.end;
      instance.hasAttributes = json.bytes[start] === OPEN_OBJECT;
    }
    return undefined;
  }

  private decode(field: Field, start: number, owner: Flaw['owner']): Json | undefined {
    const { bytes, end } = this.json;
    let value = parseSpan(bytes, { start, end });
    if (field.reading === 'unsigned' && typeof value === 'number') {
      // Go refuses `4.0` and `1e3` for an integer. Such a spelling is kept as text, for the schema to refuse too.
      const text = bytes.toString('latin1', start, end);
      if (!/^\d+$/.test(text) || BigInt(text) > MAX_UNSIGNED) value = text;
    } else if (field.reading === 'names' && Array.isArray(value)) {
      value = value
        .map((name) => name ?? '')
        .map((name) => (typeof name === 'string' ? remember(this.dependencyNames, name, String) : name));
    }
    const problem = field.objection(value);
    if (problem) return void this.flaws.push({ owner, kind: 'invalid', field: field.name, problem });
    this.values.keep(field.start, end, value);
    return value;
  }

  private readResources(): void {
    const { json } = this;
    this.resources = [];
    this.kinds = new Kinds();
    for (let more = json.enter(); more; more = json.nextElement())
      this.resources.push(this.earlier?.reuse(json, this.kinds) ?? this.readResource());
  }

  private readResource(): Resource {
    const resource = new Resource(this.json, this.json.at);
    const { module, mode, type, name, each, provider } = this.resourceFields.named;
    const found = this.readObject(this.resourceFields, resource);
    if (!(found & mode.bit))
      this.flaws.push({ owner: resource, kind: 'invalid', field: 'mode', problem: mode.objection(null) as string });
    resource.end = this.json.end;
    resource.module = (module.valueIn(found) ?? '') as string;
    resource.name = (name.valueIn(found) ?? '') as string;
    resource.kind = this.kinds.add(
      (mode.valueIn(found) ?? 'managed') as string,
      (type.valueIn(found) ?? '') as string,
      (provider.valueIn(found) || undefined) as string | undefined,
      each.valueIn(found) as string | undefined,
      resource.instances,
    );
    this.earlier?.passOver(resource);
    return resource;
  }

  private readInstances(resource: Resource): void {
    const { json } = this;
    // Most resources have one instance. A list that began empty would reserve room for 17.
    const instances = json.enter() ? [this.readInstance(resource)] : [];
    if (instances.length > 0) while (json.nextElement()) instances.push(this.readInstance(resource));
    resource.instances = instances;
  }

  private readInstance(resource: Resource): Instance {
    const instance = new Instance(resource, this.json.at);
    const fields = this.instanceFields.named;
    const found = this.readObject(this.instanceFields, instance);
    const key = fields.index_key.valueIn(found) as string | number | undefined;
    instance.end = this.json.end;
    instance.key = typeof key === 'number' ? Math.trunc(key) : key;
    instance.schemaVersion = (fields.schema_version.valueIn(found) ?? 0) as number;
    instance.sensitiveSteps = fields.sensitive_attributes.valueIn(found);
    instance.dependencies = fields.dependencies.valueIn(found) as string[] | undefined;
    if (found & (fields.deposed.bit | fields.status.bit | fields.provider.bit | fields.attributes_flat.bit))
      instance.extras = this.extrasOf(found);
    return instance;
  }

  private extrasOf(found: number): InstanceExtras | undefined {
    const fields = this.instanceFields.named;
    const [deposed, status, providerText] = [fields.deposed, fields.status, fields.provider].map(
      (field) => (field.valueIn(found) || undefined) as string | undefined,
    );
    const flatAttributes = fields.attributes_flat.valueIn(found) as Record<string, string> | undefined;
    if (!deposed && !status && !providerText && !flatAttributes) return undefined;
    const config = providerText ? remember(this.ownConfigs, providerText, parseOwnConfig) : undefined;
    return { deposed, isTainted: status === 'tainted', providerText, config, flatAttributes };
  }
}
