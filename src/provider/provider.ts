import { StatusError } from './grpc/calls';
import { decodeReply, encodeRequest, type Method, type Replies, type Requests, type UpgradeRequest } from './messages';
import { Plugin, PluginDied } from './plugin';
import { firstError, type IdentitySchema } from './protocol';
import type { Isolation } from './sandbox';
import type { ResourceSchema } from './schema';
import { type ProviderBuild, ProviderSchemas } from './schemas';
import { encodeValue, type ValueObject } from './values';

/** Some providers refuse to be configured by a Terraform that does not say its version. */
const TERRAFORM_VERSION = '1.5.7';

export interface ProviderSettings extends ProviderBuild {
  /** The deadline of one call. */
  readonly seconds: number;
  /** Default: isolated, with nothing to reach. */
  readonly isolation?: Isolation;
  /** Gives the provider block to configure it with. Without this it stays unconfigured. */
  readonly configure?: (schema: ResourceSchema) => ValueObject;
}

export interface Upgrade extends UpgradeRequest {
  readonly isIdentity?: boolean;
}

export type UpgradeReply = Replies['UpgradeResourceState' | 'UpgradeResourceIdentity'];

/** A provider that upgrades stored instances, and that is started again whenever it has died. */
export class RunningProvider {
  starts = 0;
  /** Whether it accepted the settings from `configure`. */
  isConfigured = false;
  private schemas: ProviderSchemas | undefined;
  private launching: Promise<Plugin> | undefined;
  private current: Plugin | undefined;

  private constructor(readonly settings: ProviderSettings) {}

  static async start(settings: ProviderSettings): Promise<RunningProvider> {
    const provider = new RunningProvider(settings);
    await provider.alive();
    return provider;
  }

  get types(): string[] {
    return this.schemas?.types ?? [];
  }

  /** Undefined for a type that this version does not have. */
  schemaOf(type: string): ResourceSchema | undefined {
    return this.schemas?.resource(type);
  }

  async identitySchemaOf(type: string): Promise<IdentitySchema | undefined> {
    return this.schemas?.identity(type);
  }

  upgrade(request: Upgrade): Promise<UpgradeReply> {
    return this.call(request.isIdentity ? 'UpgradeResourceIdentity' : 'UpgradeResourceState', request);
  }

  /** Rejects with a StatusError or a PluginDied. */
  async call<M extends Method>(method: M, request: Partial<Requests[M]>): Promise<Replies[M]> {
    const plugin = await this.alive();
    return decodeReply(method, await plugin.call(method, encodeRequest(method, request), this.settings.seconds));
  }

  stop(): void {
    this.current?.stop();
  }

  private async alive(): Promise<Plugin> {
    if (!this.launching && this.current?.isAlive) return this.current;
    this.launching ??= this.launch(this.starts === 0 || this.isConfigured).finally(() => {
      this.launching = undefined;
    });
    return this.launching;
  }

  private async launch(mayConfigure: boolean): Promise<Plugin> {
    const { binary, name, configure, seconds, isolation = { kind: 'isolated' } } = this.settings;
    const plugin = await Plugin.start(binary, name, isolation);
    this.current = plugin;
    this.starts++;
    this.schemas ??= ProviderSchemas.fromCache(this.settings, isolation);
    if (this.schemas) await this.schemas.prepare(plugin, this.settings);
    else this.schemas = await ProviderSchemas.ask(plugin, this.settings, isolation);
    if (!configure || !mayConfigure) return plugin;

    const { provider } = this.schemas;
    const config = encodeValue(configure(provider), provider.type);
    const request = encodeRequest('ConfigureProvider', { terraformVersion: TERRAFORM_VERSION, config });
    this.isConfigured = await plugin.call('ConfigureProvider', request, seconds).then(
      (reply) => !firstError(decodeReply('ConfigureProvider', reply).diagnostics),
      (error) => (error instanceof PluginDied || error instanceof StatusError ? false : Promise.reject(error)),
    );
    return plugin.isAlive ? plugin : this.launch(false);
  }
}
