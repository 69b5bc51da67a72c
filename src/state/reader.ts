import { validateInstance, validateResource } from '../generated/state-v4.mjs';
import { remember } from '../support/collections';
import type { Json } from '../support/json';
import {
  dropInvalid,
  type Field,
  type FieldSet,
  type Fields,
  INSTANCE_FIELDS,
  RESOURCE_FIELDS,
  TOP_FIELDS,
} from './fields';
import { JsonScanner, OPEN_ARRAY, OPEN_OBJECT, type Span } from './json-scanner';
import { type Flaw, Instance, Resource } from './model';
import { type ProviderConfig, parseProviderConfig } from './provider-address';
import { ValueCache } from './value-cache';

const MAX_UNSIGNED = 2n ** 64n - 1n;

/** One pass over a state: validates all of it, and decodes everything but the attributes. */
export class StateReader {
  readonly json: JsonScanner;
  readonly flaws: Flaw[] = [];
  readonly spans = new Map<string, Span>();
  resources: Resource[] = [];
  private readonly cache: ValueCache;
  private readonly configs = new Map<string, ProviderConfig | undefined>();
  private readonly instanceConfigs = new Map<string, ProviderConfig | undefined>();
  private readonly dependencyNames = new Map<string, string>();
  private readonly lists: ValueCache;

  constructor(bytes: Buffer) {
    this.json = new JsonScanner(bytes);
    this.cache = new ValueCache(this.json);
    this.lists = new ValueCache(this.json, (list) => this.shareNames(list));
  }

  readTop(): Fields {
    const fields = this.readObject(TOP_FIELDS, undefined);
    this.json.expectEnd();
    return fields;
  }

  private readObject(known: FieldSet, owner: Flaw['owner']): Fields {
    const { json } = this;
    known.clear();
    if (json.next !== OPEN_OBJECT) {
      if (json.next !== 0x6e) this.flaws.push({ owner, kind: 'invalid', field: '', problem: 'must be an object' });
      json.skipValue();
      return known.named;
    }
    let seen = 0;
    let previous = known.opening;
    for (let more = json.enter(); more; more = json.nextMember()) {
      const field =
        previous.follower && json.takeKey(previous.follower.spelling) ? previous.follower : this.readKey(known);
      if (!field) {
        json.skipValue();
        continue;
      }
      previous.follower = field;
      previous = field;
      const bit = 1 << field.index;
      if (seen & bit) this.flaws.push({ owner, kind: 'repeated', field: field.name, problem: 'stands twice' });
      seen |= bit;
      const start = json.at;
      const value = this.readField(field.name, owner);
      if (value !== undefined) known.values[field.index] = value;
      if (!owner) this.spans.set(field.name, { start, end: json.end });
    }
    return known.named;
  }

  private readKey(known: FieldSet): Field | undefined {
    const start = this.json.at;
    this.json.skipKey();
    return known.find(this.cache.decode(start, this.json.end) as string);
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
    for (let more = json.enter(); more; more = json.nextElement()) this.resources.push(this.readResource());
  }

  private readResource(): Resource {
    const resource = new Resource(this.json, this.json.at);
    const fields = this.readObject(RESOURCE_FIELDS, resource);
    dropInvalid(fields, validateResource, resource, this.flaws);
    resource.end = this.json.end;
    resource.module = (fields.module ?? '') as string;
    resource.mode = fields.mode as string;
    resource.type = (fields.type ?? '') as string;
    resource.name = (fields.name ?? '') as string;
    resource.each = (fields.each ?? undefined) as string | undefined;
    if (fields.provider) {
      resource.providerText = fields.provider as string;
      resource.config = remember(this.configs, resource.providerText, (text) => parseProviderConfig(text, false));
    }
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
    const fields = this.readObject(INSTANCE_FIELDS, instance);
    dropInvalid(fields, validateInstance, instance, this.flaws);
    const key = (fields.index_key ?? undefined) as string | number | undefined;
    instance.end = this.json.end;
    instance.key = typeof key === 'number' ? Math.trunc(key) : key;
    instance.schemaVersion = (fields.schema_version ?? 0) as number;
    instance.sensitiveSteps = fields.sensitive_attributes ?? undefined;
    instance.dependencies = (fields.dependencies ?? undefined) as string[] | undefined;
    if (fields.deposed || fields.provider || fields.attributes_flat) {
      const providerText = (fields.provider || undefined) as string | undefined;
      instance.extras = {
        deposed: (fields.deposed || undefined) as string | undefined,
        providerText,
        config: providerText
          ? remember(this.instanceConfigs, providerText, (text) => parseProviderConfig(text, true))
          : undefined,
        flatAttributes: (fields.attributes_flat ?? undefined) as Record<string, string> | undefined,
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
