// The isolated provider processes of all forecasts in one command.
import type { Cache } from '../../provider/install/cache';
import type { Installed } from '../../provider/install/installer';
import { madeUpFor } from '../../provider/made-up';
import { StandIn } from '../../provider/made-up/stand-in';
import { remember } from '../../support/collections';
import { ProviderPool } from '../proxy/pool';

/** Each distinct provider block keeps a process of its own, so a pool that has met this many takes no more roots. */
const MOST_SETTINGS = 6;
/** A search for a clear release goes through many versions. Only those of one provider that were used last keep running. */
const MOST_VERSIONS = 3;
/** Each instance that a provider crashes on costs a start or two. Those beyond this are listed as not planned. */
const MOST_RESTARTS = 200;

export interface Lease {
  readonly pool: ProviderPool;
  readonly version: string;
  readonly standIn: StandIn;
  /** A digest of each provider block that the pool has been configured with. */
  readonly settings: Set<string>;
  /** Whether another root is using the same processes. */
  isShared(): boolean;
  release(): void;
}

interface Entry {
  readonly source: string;
  readonly opened: Promise<Pick<Lease, 'pool' | 'standIn'>>;
  readonly settings: Set<string>;
  users: number;
}

export class Pools {
  private readonly shared = new Map<string, Entry>();
  private readonly closers = new Set<() => void>();

  constructor(
    private readonly cache: Cache,
    private readonly seconds: number,
  ) {}

  /** A provider that may read the root's files is started in `folder`, and serves that root alone. */
  async lease(installed: Installed, folder: string): Promise<Lease> {
    const { binary, provider, version } = installed;
    const { isShareable } = madeUpFor(provider);
    const open = (): Entry => ({
      source: provider.source,
      opened: this.open(installed, isShareable ? undefined : folder),
      settings: new Set(),
      users: 0,
    });
    if ((this.shared.get(binary)?.settings.size ?? 0) > MOST_SETTINGS) this.retire(binary);
    const entry = isShareable ? remember(this.shared, binary, open) : open();
    entry.users++;
    if (this.shared.delete(binary)) this.shared.set(binary, entry);
    const versions = [...this.shared].filter(([, { source }]) => source === provider.source);
    for (const [older] of versions.slice(0, -MOST_VERSIONS)) this.retire(older);
    const release = (): void => {
      if (--entry.users === 0 && this.shared.get(binary) !== entry) void stop(entry);
    };
    return { ...(await entry.opened), version, settings: entry.settings, isShared: () => entry.users > 1, release };
  }

  close(): void {
    for (const close of this.closers) close();
    this.closers.clear();
  }

  private retire(binary: string): void {
    const entry = this.shared.get(binary);
    this.shared.delete(binary);
    if (entry?.users === 0) void stop(entry);
  }

  private async open({ provider, name, binary }: Installed, cwd: string | undefined): Entry['opened'] {
    const standIn = await StandIn.start(madeUpFor(provider));
    this.closers.add(() => standIn.close());
    const isolation = { kind: 'isolated', cwd, env: standIn.env, ports: standIn.ports } as const;
    const pool = await ProviderPool.open({
      build: { name, binary, cache: this.cache },
      isolation,
      seconds: this.seconds,
      mostRestarts: MOST_RESTARTS,
    });
    this.closers.add(() => pool.stop());
    pool.warmUp();
    return { pool, standIn };
  }
}

async function stop({ opened }: Entry): Promise<void> {
  const { pool, standIn } = await opened.catch(() => ({ pool: undefined, standIn: undefined }));
  pool?.stop();
  standIn?.close();
}
