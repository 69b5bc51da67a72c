import { type InstallContext, type Installed, Installer, type InstallOptions } from '../provider/install/installer';
import { RunningProvider } from '../provider/provider';
import { remember } from '../support/collections';
import type { Provider } from '../terraform/provider-address';
import type { MadeUpClient } from './made-up-client';
import { Session } from './session';

/** A large provider takes half a gigabyte, and `--find-release` may try a dozen versions of it. */
const MOST_RUNNING_VERSIONS = 3;

export interface SessionOptions extends InstallOptions {
  /** How long the provider may take over one instance, in seconds. Default 30. */
  readonly replayTimeout?: number;
}

/** Each executable is started once, for all the roots that accept it. */
export class Sessions {
  private readonly installer: Installer;
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly clients = new Map<Session, Promise<MadeUpClient | undefined>>();
  /** The sessions of each provider, with the most recently used one last. */
  private readonly recent = new Map<Provider, Session[]>();
  private readonly closers: (() => void)[] = [];

  constructor(private readonly options: SessionOptions) {
    this.installer = new Installer(options);
  }

  async open(provider: Provider, version: string, context: InstallContext): Promise<Session> {
    return this.sessionOf(await this.installer.install(provider, version, context));
  }

  /** Undefined if the version would have to be downloaded, or does not start. */
  async openIfAtHand(provider: Provider, version: string, context: InstallContext): Promise<Session | undefined> {
    const installed = await this.installer.atHand(provider, version, context);
    return installed && this.sessionOf(installed).catch(() => undefined);
  }

  /** The same executable with made-up settings, if there are any for it. */
  madeUpClient(provider: Provider, session: Session): Promise<MadeUpClient | undefined> {
    return remember(this.clients, session, async () => {
      const { MadeUpClient } = await import('./made-up-client');
      const client = await MadeUpClient.start(provider, session.provider.settings);
      this.closers.push(() => client?.close());
      return client;
    });
  }

  close(): void {
    for (const close of this.closers.splice(0)) close();
  }

  private async sessionOf({ provider, name, binary }: Installed): Promise<Session> {
    const session = await remember(this.sessions, binary, () => this.start(name, binary));
    const recent = [...(this.recent.get(provider) ?? []).filter((other) => other !== session), session];
    for (const old of recent.splice(0, recent.length - MOST_RUNNING_VERSIONS)) void this.rest(old);
    this.recent.set(provider, recent);
    return session;
  }

  private async start(name: string, binary: string): Promise<Session> {
    const { replayTimeout = 30, onProgress } = this.options;
    onProgress?.(`Starting ${name}`);
    const provider = await RunningProvider.start({ name, binary, cache: this.installer.cache, seconds: replayTimeout });
    this.closers.push(() => provider.stop());
    return new Session(provider);
  }

  private async rest(session: Session): Promise<void> {
    await session.rest();
    const client = await this.clients.get(session)?.catch(() => undefined);
    await client?.session.rest();
  }
}
