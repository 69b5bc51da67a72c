import { type InstallContext, Installer, type InstallOptions } from '../provider/install/installer';
import { RunningProvider } from '../provider/provider';
import { remember } from '../support/collections';
import type { Provider } from '../terraform/provider-address';
import { Session } from './session';

export interface SessionOptions extends InstallOptions {
  /** How long the provider may take over one instance, in seconds. Default 30. */
  readonly replayTimeout?: number;
}

/** Each executable is started once, for all the roots that accept it. */
export class Sessions {
  private readonly installer: Installer;
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly running: RunningProvider[] = [];

  constructor(private readonly options: SessionOptions) {
    this.installer = new Installer(options);
  }

  async open(provider: Provider, version: string, context: InstallContext): Promise<Session> {
    const { name, binary } = await this.installer.install(provider, version, context);
    return remember(this.sessions, binary, () => this.start(name, binary));
  }

  close(): void {
    for (const provider of this.running.splice(0)) provider.stop();
  }

  private async start(name: string, binary: string): Promise<Session> {
    const { replayTimeout = 30, onProgress } = this.options;
    onProgress?.(`Starting ${name}`);
    const provider = await RunningProvider.start({ name, binary, cache: this.installer.cache, seconds: replayTimeout });
    this.running.push(provider);
    return new Session(provider);
  }
}
