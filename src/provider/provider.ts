import { realpathSync, statSync } from 'node:fs';
import { remember } from '../support/collections';
import { DoctorError } from '../support/errors';
import { StatusError } from './grpc';
import { type Cache, identityOf } from './install/cache';
import { Plugin, PluginDied, whyNotStarted } from './plugin';
import {
  decode,
  encodeUpgrade,
  firstError,
  type IdentitySchema,
  type Method,
  type Replies,
  type UpgradeRequest,
} from './protocol';
import { type ResourceSchema, resourceSchema } from './schema';

const SCHEMA_SECONDS = 120;
const NO_MESSAGE = new Uint8Array();

export interface ProviderSettings {
  /** For errors: `hashicorp/aws 6.0.0`. */
  readonly name: string;
  readonly binary: string;
  /** A large provider takes longer to describe its schemas than to read a thousand instances. */
  readonly cache?: Cache;
  /** The deadline of one upgrade. */
  readonly seconds: number;
}

export interface Upgrade extends UpgradeRequest {
  readonly isIdentity?: boolean;
}

export type UpgradeReply = Replies['UpgradeReply' | 'IdentityUpgradeReply'];

/** A provider that is never configured, and that is started again whenever it has died. */
export class RunningProvider {
  starts = 0;
  private launching: Promise<Plugin> | undefined;
  private current: Plugin | undefined;
  private described: Replies['SchemaReply'] | undefined;
  private identities: Promise<Replies['IdentityReply']['identities']> | undefined;
  private readonly schemas = new Map<string, ResourceSchema>();
  private readonly cacheKey: string;

  private constructor(readonly settings: ProviderSettings) {
    this.cacheKey = `${realpathSync(settings.binary)} ${identityOf(statSync(settings.binary))}`;
  }

  static async start(settings: ProviderSettings): Promise<RunningProvider> {
    const provider = new RunningProvider(settings);
    await provider.alive();
    return provider;
  }

  get types(): string[] {
    return Object.keys(this.described?.resources ?? {});
  }

  /** Undefined for a type that this version does not have. */
  schemaOf(type: string): ResourceSchema | undefined {
    const resources = this.described?.resources ?? {};
    if (!Object.hasOwn(resources, type)) return undefined;
    return remember(this.schemas, type, () => {
      const { version, block } = decode((this.current as Plugin).protocol, 'Schema', resources[type] as Uint8Array);
      return resourceSchema(version, block);
    });
  }

  async identitySchemaOf(type: string): Promise<IdentitySchema | undefined> {
    this.identities ??= this.alive().then(async (plugin) => {
      const method = 'GetResourceIdentitySchemas';
      const cached = this.settings.cache?.read(method + this.cacheKey);
      const reply = cached ?? (await this.describe(plugin, method));
      if (!cached) this.settings.cache?.write(method + this.cacheKey, reply);
      return decode(plugin.protocol, 'IdentityReply', reply).identities;
    });
    const identities = await this.identities;
    return Object.hasOwn(identities, type) ? identities[type] : undefined;
  }

  /** Rejects with a StatusError or a PluginDied. */
  async upgrade(request: Upgrade): Promise<UpgradeReply> {
    const plugin = await this.alive();
    const method = request.isIdentity ? 'UpgradeResourceIdentity' : 'UpgradeResourceState';
    const reply = await plugin.call(method, encodeUpgrade(plugin.protocol, request), this.settings.seconds);
    return decode(plugin.protocol, request.isIdentity ? 'IdentityUpgradeReply' : 'UpgradeReply', reply);
  }

  stop(): void {
    this.current?.stop();
  }

  private async alive(): Promise<Plugin> {
    if (!this.launching && this.current?.isAlive) return this.current;
    this.launching ??= this.launch().finally(() => {
      this.launching = undefined;
    });
    return this.launching;
  }

  private async launch(): Promise<Plugin> {
    const method = 'GetProviderSchema';
    const plugin = await Plugin.start(this.settings.binary, this.settings.name);
    this.current = plugin;
    this.starts++;
    const cached = this.described ? undefined : this.settings.cache?.read(method + this.cacheKey);
    if (cached) this.described = decode(plugin.protocol, 'SchemaReply', cached);
    // Unless it says otherwise, a provider knows its own types only after this call.
    if (this.described?.capabilities?.isSchemaCallOptional) return plugin;
    const reply = await this.describe(plugin, method);
    this.described = decode(plugin.protocol, 'SchemaReply', reply);
    const error = firstError(this.described.diagnostics);
    if (error) throw this.cannotDescribe(plugin, `${error.summary}. ${error.detail}`);
    if (this.described.capabilities?.isSchemaCallOptional) this.settings.cache?.write(method + this.cacheKey, reply);
    return plugin;
  }

  private describe(plugin: Plugin, method: Method): Promise<Buffer> {
    return plugin.call(method, NO_MESSAGE, SCHEMA_SECONDS).catch((error: Error) => {
      const hasNoIdentities = error instanceof StatusError && error.status === StatusError.UNIMPLEMENTED;
      if (hasNoIdentities && method === 'GetResourceIdentitySchemas') return Buffer.alloc(0);
      throw this.cannotDescribe(plugin, error instanceof PluginDied ? whyNotStarted(error) : error.message);
    });
  }

  private cannotDescribe(plugin: Plugin, cause: string): DoctorError {
    plugin.stop();
    return new DoctorError(`${this.settings.name} (${this.settings.binary}) does not give its schemas: ${cause}`);
  }
}
