import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Cache } from '../provider/install/cache';
import { installedFolder, supply } from '../provider/install/supply';
import type { SupplyOptions, Wanted } from '../provider/install/wanted';
import { RunningProvider } from '../provider/provider';
import { userFolder } from '../support/environment';
import { Session } from './session';

export interface SessionOptions extends SupplyOptions {
  /** How long the provider may take over one instance, in seconds. Default 30. */
  readonly replayTimeout?: number;
}

/** Each provider version is started once, for all the roots of a run. */
export class Sessions {
  private readonly sessions = new Map<string, Promise<Session>>();
  private readonly running: RunningProvider[] = [];

  constructor(readonly options: SessionOptions) {}

  open(wanted: Wanted): Promise<Session> {
    const earlier = this.sessions.get(wanted.name);
    // Another root's failure to get it is this one's too, unless this one has a copy of its own.
    const retry = (error: unknown): Promise<Session> =>
      existsSync(installedFolder(wanted, this.options.env)) ? this.start(wanted) : Promise.reject(error);
    const session = earlier?.catch(retry) ?? this.start(wanted);
    this.sessions.set(wanted.name, session);
    return session;
  }

  close(): void {
    for (const provider of this.running.splice(0)) provider.stop();
  }

  private async start(wanted: Wanted): Promise<Session> {
    const { env, replayTimeout = 30, onProgress } = this.options;
    const cache = new Cache(join(userFolder('XDG_CACHE_HOME', env), 'facts'));
    const binary = await supply(wanted, this.options, cache);
    onProgress?.(`Starting ${wanted.name}`);
    const provider = await RunningProvider.start({ name: wanted.name, binary, cache, seconds: replayTimeout });
    this.running.push(provider);
    return new Session(provider);
  }
}
