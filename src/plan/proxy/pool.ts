import { Plugin } from '../../provider/plugin';
import type { Isolation } from '../../provider/sandbox';
import { type ProviderBuild, ProviderSchemas } from '../../provider/schemas';
import { remember } from '../../support/collections';
import { sha256 } from '../../support/hash';
import { type CallFailed, Crashes } from './crashes';
import { Supervisor } from './supervisor';

export interface PoolSettings {
  readonly build: ProviderBuild;
  readonly isolation: Isolation;
  /** The deadline of one call. */
  readonly seconds: number;
  /** Default: no limit. */
  readonly mostRestarts?: number;
}

interface Configured {
  readonly supervisor: Supervisor;
  readonly reply: Buffer;
}

/** The processes of one provider: one for each distinct configuration, and one for the calls that need none. */
export class ProviderPool {
  /** Its process is started by the first call. */
  unconfigured: Supervisor;
  private readonly crashes: Crashes;
  private readonly supervisors: Supervisor[] = [];
  private readonly configured = new Map<string, Promise<Configured>>();

  private constructor(
    readonly settings: PoolSettings,
    readonly schemas: ProviderSchemas,
    /** The process that gave the schemas, until it is put to use. */
    private spare?: Plugin,
  ) {
    this.crashes = new Crashes(settings.mostRestarts ?? Number.POSITIVE_INFINITY);
    this.unconfigured = this.newSupervisor();
  }

  static async open(settings: PoolSettings): Promise<ProviderPool> {
    const { build, isolation } = settings;
    const cached = ProviderSchemas.fromCache(build, isolation);
    if (cached) return new ProviderPool(settings, cached);
    const plugin = await Plugin.start(build.binary, build.name, isolation);
    return new ProviderPool(settings, await ProviderSchemas.ask(plugin, build, isolation), plugin);
  }

  /** One of each kind of crash that no call was convicted of. */
  get unattributed(): CallFailed[] {
    return this.crashes.unattributed;
  }

  get restarts(): number {
    return this.crashes.restarts;
  }

  /** Starts a process ahead of the first call, which is also the one to report a failure to start. */
  warmUp(): void {
    this.unconfigured.warmUp();
  }

  /** Aliases must not share a process: one of them would silently read the other's server. */
  configure(message: Uint8Array): Promise<Configured> {
    return remember(this.configured, sha256(Buffer.from(message)), async () => {
      // A large provider is slow to start and needs much memory, so take over the process that is running already.
      const supervisor = this.unconfigured.isIdle ? this.unconfigured : this.newSupervisor();
      if (supervisor === this.unconfigured) this.unconfigured = this.newSupervisor();
      try {
        return { supervisor, reply: await supervisor.configure(message) };
      } finally {
        if (!supervisor.isConfigured) supervisor.stop();
      }
    });
  }

  async interrupt(): Promise<void> {
    await Promise.all(this.supervisors.map((supervisor) => supervisor.interrupt()));
  }

  stop(): void {
    this.spare?.stop();
    for (const supervisor of this.supervisors) supervisor.stop();
  }

  private newSupervisor(): Supervisor {
    const supervisor = new Supervisor(() => this.launch(), this.settings.seconds, this.crashes);
    this.supervisors.push(supervisor);
    return supervisor;
  }

  private async launch(): Promise<Plugin> {
    const { spare } = this;
    this.spare = undefined;
    if (spare?.isAlive) return spare;
    const { build, isolation } = this.settings;
    const plugin = await Plugin.start(build.binary, build.name, isolation);
    await this.schemas.prepare(plugin, build);
    return plugin;
  }
}
