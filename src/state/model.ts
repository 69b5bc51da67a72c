import { type Json, type JsonObject, listAt, type Path, startsWith, valueAt } from '../support/json';
import { hclString } from '../support/quote';
import type { Encoding } from '../support/text';
import type { Provider, ProviderConfig } from '../terraform/provider-address';
import type { JsonScanner, Span } from './json-scanner';
import { parseSpan, spanAt, textOf } from './json-spans';
import { MemberIndex } from './member-index';

/** A state file. Its resources and instances point into `bytes`, and their attributes stay there until asked for. */
export interface State extends Span {
  /** Exactly as stored. */
  readonly file: Buffer;
  /** UTF-8 without a byte order mark, whatever the file was. */
  readonly bytes: Buffer;
  /** What the file's byte order mark said, if it had one. */
  readonly byteOrderMark: Encoding | undefined;
  readonly serial: bigint;
  readonly lineage: string;
  readonly terraformVersion: string;
  /** Where the top-level values are, by their usual names. */
  readonly spans: ReadonlyMap<string, Span>;
  readonly resources: readonly Resource[];
  /** In the order of their first resources. */
  readonly kinds: readonly ResourceKind[];
  /** Holds every name that a list of dependencies has. After a repair it may hold more. */
  readonly dependencyNames: ReadonlyMap<string, string>;
  readonly instanceCount: number;
  readonly flaws: readonly Flaw[];
}

/** A known field that has the wrong type or appears twice. The reader treats a field of the wrong type as absent. */
export interface Flaw {
  readonly owner: Resource | Instance | undefined;
  readonly kind: 'invalid' | 'repeated';
  readonly field: string;
  readonly problem: string;
}

/** What the resources of one type have in common. A large state has few kinds, so most rules need to see only these. */
export interface ResourceKind {
  readonly mode: string;
  readonly type: string;
  /** The `provider` field as stored. */
  readonly providerText: string | undefined;
  readonly config: ProviderConfig | undefined;
  /** That of `config`, or else the first instance's own. */
  readonly provider: Provider | undefined;
  readonly each: string | undefined;
  /** Each resource has instances, and each of those has attributes and no extras. */
  readonly isPlain: boolean;
  readonly instanceCount: number;
}

const NO_INSTANCES: readonly Instance[] = [];

export class Resource implements Span {
  end = 0;
  module = '';
  name = '';
  /** Most resources have one instance, and a list for each would be a fifth of the memory that they take. */
  private held: Instance | readonly Instance[] = NO_INSTANCES;
  /** The reader sets it once the resource has been read. */
  kind = undefined as unknown as ResourceKind;

  constructor(
    readonly json: JsonScanner,
    readonly start: number,
  ) {}

  get instances(): readonly Instance[] {
    return this.held instanceof Instance ? [this.held] : this.held;
  }

  set instances(instances: readonly Instance[]) {
    this.held = instances.length === 1 ? (instances[0] as Instance) : instances;
  }

  get mode(): string {
    return this.kind.mode;
  }

  get type(): string {
    return this.kind.type;
  }

  get providerText(): string | undefined {
    return this.kind.providerText;
  }

  get config(): ProviderConfig | undefined {
    return this.kind.config;
  }

  get provider(): Provider | undefined {
    return this.kind.provider;
  }

  get each(): string | undefined {
    return this.kind.each;
  }

  /** The address inside its module. */
  get localAddress(): string {
    return `${this.mode === 'data' ? 'data.' : ''}${this.type}.${this.name}`;
  }

  get address(): string {
    // A join gives one string. A template would keep all its parts, in each of thousands of findings.
    return this.module ? [this.module, this.localAddress].join('.') : this.localAddress;
  }
}

/** The fields that most instances lack. */
export interface InstanceExtras {
  readonly deposed: string | undefined;
  readonly isTainted: boolean;
  /** OpenTofu's per-instance provider. */
  readonly providerText: string | undefined;
  readonly config: ProviderConfig | undefined;
  readonly flatAttributes: Readonly<Record<string, string>> | undefined;
}

/** One stored object: the current one at an address, or a deposed one. */
export class Instance implements Span {
  end = 0;
  key: string | number | undefined = undefined;
  schemaVersion = 0;
  /** -1 when there is no such field. */
  attributesStart = -1;
  attributesEnd = -1;
  /** False for `attributes_flat`, and for `attributes` that are missing or not an object. */
  hasAttributes = false;
  hasIdentity = false;
  dependencies: readonly string[] | undefined = undefined;
  /** `sensitive_attributes` as stored, which may be malformed. */
  sensitiveSteps: Json | undefined = undefined;
  extras: InstanceExtras | undefined = undefined;
  /** What `derived` was last asked, and its answer. */
  lastDerive: unknown = undefined;
  lastDerived: unknown = undefined;

  constructor(
    readonly resource: Resource,
    readonly start: number,
  ) {}

  get bytes(): Buffer {
    return this.resource.json.bytes;
  }

  get deposed(): string | undefined {
    return this.extras?.deposed;
  }

  get isTainted(): boolean {
    return this.extras?.isTainted ?? false;
  }

  get ownConfig(): ProviderConfig | undefined {
    return this.extras?.config;
  }

  get provider(): Provider | undefined {
    return this.resource.provider;
  }

  get address(): string {
    return this.resource.address + formatKey(this.key);
  }

  get attributesSpan(): Span | undefined {
    return this.attributesStart < 0 ? undefined : { start: this.attributesStart, end: this.attributesEnd };
  }

  /** Parses one top-level attribute. Undefined means absent, which is not null. */
  attribute(name: string): Json | undefined {
    const span = this.spanOfAttribute(name);
    return span && parseSpan(this.bytes, span);
  }

  spanOfAttribute(name: string, which?: 'first' | 'last'): Span | undefined {
    if (!this.hasAttributes) return undefined;
    return MemberIndex.sharedBy(this.resource.json).find(this.attributesStart, name, which);
  }

  /**
   * What `derive` makes of the bytes of this instance and its resource, wherever they lie. The last answer is kept,
   * even by a repair that leaves the resource alone. That saves a tenth of a repair, which examines a state twice.
   */
  derived<T>(derive: (instance: Instance) => T): T {
    if (this.lastDerive !== derive) {
      this.lastDerived = derive(this);
      this.lastDerive = derive;
    }
    return this.lastDerived as T;
  }

  /** Tests the raw JSON text of the attributes, which is far cheaper than parsing them. */
  mentions(pattern: RegExp): boolean {
    return pattern.test(this.bytes.toString('latin1', this.attributesStart, this.attributesEnd));
  }

  /** Parses all attributes, on each call. */
  attributes(): JsonObject {
    return this.hasAttributes ? (parseSpan(this.bytes, this.attributesSpan as Span) as JsonObject) : {};
  }

  /** Parses a field beside `attributes`, such as `identity`. */
  field(name: string): Json | undefined {
    if (name === 'identity' && !this.hasIdentity) return undefined;
    const span = MemberIndex.sharedBy(this.resource.json).find(this.start, name);
    return span && parseSpan(this.bytes, span);
  }

  /** The raw JSON text of a value, so that its numbers stay exact. */
  rawJson(path: Path): string | undefined {
    const span = spanAt(this.bytes, this, path);
    return span && textOf(this.bytes, span);
  }

  /** Whether the attribute is marked sensitive, or lies inside one that is. */
  isSensitive(path: Path): boolean {
    return listAt(this.sensitiveSteps).some((steps) => startsWith(path, pathOfSteps(steps)));
  }
}

export const formatKey = (key: string | number | undefined): string =>
  key === undefined ? '' : `[${typeof key === 'string' ? hclString(key) : key}]`;

/** One entry of `sensitive_attributes` as a path. A malformed entry gives a shorter path, and so hides more. */
export function pathOfSteps(steps: Json): Path {
  const path: (string | number)[] = [];
  for (const step of listAt(steps)) {
    const key = valueAt(step, 'type') === 'index' ? valueAt(step, 'value', 'value') : valueAt(step, 'value');
    if (typeof key !== 'string' && typeof key !== 'number') break;
    path.push(key);
  }
  return path;
}
