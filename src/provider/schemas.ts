// Everything that a provider says about itself.
import { realpathSync, statSync } from 'node:fs';
import { remember } from '../support/collections';
import { DoctorError } from '../support/errors';
import { StatusError } from './grpc/calls';
import { type Cache, identityOf } from './install/cache';
import { type Plugin, PluginDied, whyNotStarted } from './plugin';
import { type Diagnostic, firstError, type IdentitySchema, MessageTypes, type ProtocolVersion } from './protocol';
import type { Isolation } from './sandbox';
import { decodeSchema, type ResourceSchema, withoutRequirements } from './schema';

const SCHEMA_SECONDS = 120;
const NO_MESSAGE = Buffer.alloc(0);
const KINDS = ['resources', 'dataSources', 'ephemerals', 'lists', 'actions'] as const;

// Schemas stay bytes until they are asked for: a root uses a few of a provider's thousand types.
const TYPES = new MessageTypes(`
  message Described { int32 protocol = 1; bytes schemas = 2; bytes identities = 3; }
  message Schemas {
    bytes provider = 1;
    map<string, bytes> resources = 2;
    map<string, bytes> dataSources = 3;
    repeated Diagnostic diagnostics = 4;
    Capabilities capabilities = 6;
    map<string, bytes> functions = 7;
    map<string, bytes> ephemerals = 8;
    map<string, bytes> lists = 9;
    map<string, bytes> actions = 11;
  }
  message Capabilities { bool isSchemaCallOptional = 2; }
  message Functions { map<string, bytes> functions = 1; }
  message Identities { map<string, bytes> identities = 1; }
  message IdentitySchema { int32 version = 1; repeated IdentityAttribute attributes = 2; }
  message IdentityAttribute { string name = 1; string type = 2; }
`);

type ByType = Readonly<Record<string, Uint8Array>>;

interface Described {
  readonly protocol: ProtocolVersion;
  readonly schemas: Uint8Array;
  readonly identities: Uint8Array;
}

interface Schemas extends Record<(typeof KINDS)[number], ByType> {
  readonly provider: Uint8Array;
  readonly functions: ByType;
  readonly diagnostics: readonly Diagnostic[];
  readonly capabilities: { readonly isSchemaCallOptional: boolean } | null;
}

export interface ProviderBuild {
  /** For errors: `hashicorp/aws 6.0.0`. */
  readonly name: string;
  readonly binary: string;
  /** Caches the schemas. A large provider takes longer to describe them than to read a thousand instances. */
  readonly cache?: Cache;
}

export class ProviderSchemas {
  readonly protocol: ProtocolVersion;
  private readonly schemas: Schemas;
  private readonly identities: ByType;
  private readonly decoded = new Map<Uint8Array, ResourceSchema>();

  private constructor({ protocol, schemas, identities }: Described) {
    this.protocol = protocol;
    this.schemas = TYPES.decode('Schemas', schemas);
    this.identities = TYPES.decode<{ identities: ByType }>('Identities', identities).identities;
  }

  static fromCache(build: ProviderBuild, isolation: Isolation): ProviderSchemas | undefined {
    const key = cacheKey(build, isolation);
    const cached = key && build.cache?.read(key);
    return cached ? new ProviderSchemas(TYPES.decode('Described', cached)) : undefined;
  }

  static async ask(plugin: Plugin, build: ProviderBuild, isolation: Isolation): Promise<ProviderSchemas> {
    const described = {
      protocol: plugin.protocol,
      schemas: await describe(plugin, 'GetProviderSchema', build),
      identities: await describe(plugin, 'GetResourceIdentitySchemas', build),
    };
    const result = new ProviderSchemas(described);
    const error = firstError(result.schemas.diagnostics);
    if (error) throw cannotDescribe(plugin, build, `${error.summary}. ${error.detail}`);
    const key = cacheKey(build, isolation);
    if (key) build.cache?.write(key, Buffer.from(TYPES.encode('Described', described)));
    return result;
  }

  /** Unless it says otherwise, a new process knows its own types only after it has described them. */
  async prepare(plugin: Plugin, build: ProviderBuild): Promise<void> {
    if (!this.schemas.capabilities?.isSchemaCallOptional) await describe(plugin, 'GetProviderSchema', build);
  }

  /** The managed resource types. */
  get types(): string[] {
    return Object.keys(this.schemas.resources);
  }

  /** The schema of the provider block. */
  get provider(): ResourceSchema {
    return this.decode(this.schemas.provider) as ResourceSchema;
  }

  /** Undefined for a type that this version does not have. */
  resource(type: string): ResourceSchema | undefined {
    return this.decode(lookUp(this.schemas.resources, type));
  }

  dataSource(type: string): ResourceSchema | undefined {
    return this.decode(lookUp(this.schemas.dataSources, type));
  }

  ephemeral(type: string): ResourceSchema | undefined {
    return this.decode(lookUp(this.schemas.ephemerals, type));
  }

  identity(type: string): IdentitySchema | undefined {
    const bytes = lookUp(this.identities, type);
    return bytes && TYPES.decode('IdentitySchema', bytes);
  }

  /** The replies to the schema calls, with only some types. Terraform needs seconds to read all those of aws. */
  trimmed(
    isUsed: (type: string) => boolean,
    isProviderBlockOptional = false,
  ): Record<'schemas' | 'identities' | 'functions', Uint8Array> {
    const trim = (all: ByType): ByType => Object.fromEntries(Object.entries(all).filter(([type]) => isUsed(type)));
    const kept = Object.fromEntries(KINDS.map((kind) => [kind, trim(this.schemas[kind])]));
    const { provider } = this.schemas;
    const block = isProviderBlockOptional ? withoutRequirements(this.protocol, Buffer.from(provider)) : provider;
    return {
      schemas: TYPES.encode('Schemas', { ...this.schemas, ...kept, provider: block }),
      identities: TYPES.encode('Identities', { identities: trim(this.identities) }),
      functions: TYPES.encode('Functions', { functions: this.schemas.functions }),
    };
  }

  private decode(bytes: Uint8Array | undefined): ResourceSchema | undefined {
    return bytes && remember(this.decoded, bytes, () => decodeSchema(this.protocol, Buffer.from(bytes)));
  }
}

const lookUp = (all: ByType, type: string): Uint8Array | undefined =>
  Object.hasOwn(all, type) ? all[type] : undefined;

/** A variable such as VAULT_ADDR makes a required argument optional, so a live provider's schemas are never kept. */
function cacheKey({ binary }: ProviderBuild, { kind, env = {} }: Isolation): string | undefined {
  if (kind === 'live') return undefined;
  return `schemas ${realpathSync(binary)} ${identityOf(statSync(binary))} ${Object.keys(env).sort()}`;
}

function describe(plugin: Plugin, method: string, build: ProviderBuild): Promise<Buffer> {
  return plugin.call(method, NO_MESSAGE, SCHEMA_SECONDS).catch((error: Error) => {
    const isUnimplemented = error instanceof StatusError && error.status === StatusError.UNIMPLEMENTED;
    if (isUnimplemented && method === 'GetResourceIdentitySchemas') return NO_MESSAGE;
    throw cannotDescribe(plugin, build, error instanceof PluginDied ? whyNotStarted(error) : error.message);
  });
}

function cannotDescribe(plugin: Plugin, { name, binary }: ProviderBuild, cause: string): DoctorError {
  plugin.stop();
  return new DoctorError(`${name} (${binary}) does not give its schemas: ${cause}`);
}
