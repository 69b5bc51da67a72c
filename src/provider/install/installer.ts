// Finds a provider's executable for one root. It never returns one that the root's lock file contradicts, or one
// that came with the repository.
import { dirname, join, resolve } from 'node:path';
import type { Evidence } from '../../evidence/evidence';
import type { BeforeBump } from '../../roots/root';
import { remember } from '../../support/collections';
import { userFolder } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { Turns } from '../../support/turns';
import type { Provider } from '../../terraform/provider-address';
import { dataFolder } from '../../terraform/root-layout';
import { Cache } from './cache';
import { Downloads } from './downloads';
import type { InstallOptions } from './options';
import { executableIn, hashOf, type Package, packageFolder } from './package';
import { executableUnder, releasesIn, versionShownBy } from './plugin-dirs';
import { isInDataFolder, whyTracked } from './trust';
import { type Wanted, want } from './wanted';

export type { InstallOptions };

/** The root that a provider is wanted for. */
export interface InstallContext {
  readonly root: string;
  readonly evidence: Pick<Evidence, 'lockFile'>;
  readonly beforeBump?: BeforeBump;
}

export interface Installed extends Omit<Wanted, 'hashes'> {
  /** Roots that accept the same package get the same path. */
  readonly binary: string;
}

export class Installer {
  readonly cache: Cache;
  private readonly downloads: Downloads;
  /** By hash, the executables that have passed every check. */
  private readonly verified = new Map<string, string>();
  /** By release and accepted hashes. A failure is kept too, so that a hundred roots do not each wait for it. */
  private readonly fetched = new Map<string, Promise<Package>>();
  /** One root at a time for each release, so that the next can use what the first has verified. */
  private readonly turns = new Map<string, Turns>();

  constructor(private readonly options: InstallOptions) {
    this.cache = new Cache(join(userFolder('XDG_CACHE_HOME', options.env), 'facts'));
    this.downloads = new Downloads(options, this.cache);
  }

  async install(named: Provider, version: string, context: InstallContext): Promise<Installed> {
    const wanted = want(named, version, context.evidence.lockFile);
    const key = `${wanted.provider.address} ${version} ${wanted.hashes}`;
    const fetch = async (): Promise<Package> =>
      (await this.onDisk(wanted)) ?? (await this.download(wanted, this.isUntrusted(context)));
    return (await this.find(wanted, context, () => remember(this.fetched, key, fetch))) as Installed;
  }

  /** Like `install`, but undefined if it would take a download, or if the copy on disk must not be run. */
  atHand(named: Provider, version: string, context: InstallContext): Promise<Installed | undefined> {
    const wanted = want(named, version, context.evidence.lockFile);
    return this.find(wanted, context, () => this.onDisk(wanted)).catch((error) =>
      error instanceof DoctorError ? undefined : Promise.reject(error),
    );
  }

  private find(
    wanted: Wanted,
    context: InstallContext,
    elsewhere: () => Promise<Package | undefined>,
  ): Promise<Installed | undefined> {
    const { hashes, ...release } = wanted;
    const keyOf = (hash: string): string => `${release.name} ${hash}`;
    return remember(this.turns, release.name, () => new Turns()).take(async () => {
      const known = hashes.map((hash) => this.verified.get(keyOf(hash))).find(Boolean);
      if (known) return { ...release, binary: known };
      const isUntrusted = this.isUntrusted(context);
      const data = resolve(dataFolder(context.root, this.options.env));
      const found = (isUntrusted ? undefined : await this.fromDataFolder(wanted, data)) ?? (await elsewhere());
      if (!found) return undefined;
      const { binary, hash } = found;
      if (isUntrusted && isInDataFolder(binary, data))
        throw notRun(binary, "--changed-since trusts nothing that a branch's `init` may have installed");
      return { ...release, binary: hash ? remember(this.verified, keyOf(hash), () => binary) : binary };
    });
  }

  private isUntrusted({ beforeBump }: InstallContext): boolean {
    return beforeBump !== undefined || this.options.changedSince !== undefined;
  }

  /** The copy that `init` put into the root. */
  private async fromDataFolder(wanted: Wanted, data: string): Promise<Package | undefined> {
    const folder = packageFolder(join(data, 'providers'), wanted.provider, wanted.version);
    const binary = wanted.hashes.length > 0 ? executableIn(folder, wanted.provider) : undefined;
    if (!binary) return undefined;
    const [tracked, hash] = await Promise.all([whyTracked(binary, this.options.env), hashOf(folder, this.cache)]);
    return !tracked && wanted.hashes.includes(hash) ? { binary, hash } : undefined;
  }

  private async onDisk(wanted: Wanted): Promise<Package | undefined> {
    const { pluginDirs = [] } = this.options;
    const found = await (pluginDirs.length > 0 ? this.fromPluginDirs(wanted, pluginDirs) : this.downloads.find(wanted));
    if (found) await this.refuseIfTracked(found.binary);
    return found;
  }

  private async download(wanted: Wanted, isUntrusted: boolean): Promise<Package> {
    // With `--plugin-dir`, `init` would unpack one of these.
    const archives = (this.options.pluginDirs ?? []).flatMap((folder) => releasesIn(folder, wanted.provider).archives);
    for (const archive of archives) if (versionShownBy(archive) === wanted.version) await this.refuseIfTracked(archive);
    const found = await this.downloads.download(wanted, isUntrusted);
    await this.refuseIfTracked(found.binary);
    return found;
  }

  private async fromPluginDirs(wanted: Wanted, folders: readonly string[]): Promise<Package | undefined> {
    for (const folder of folders) {
      const binary = executableUnder(folder, wanted);
      if (!binary) continue;
      if (wanted.hashes.length === 0) return { binary };
      const hash = await hashOf(dirname(binary), this.cache);
      if (wanted.hashes.includes(hash)) return { binary, hash };
      throw new DoctorError(`${binary} does not match the lock file's hashes for ${wanted.name}, so it is not run.`);
    }
    return undefined;
  }

  private async refuseIfTracked(file: string): Promise<void> {
    const reason = await whyTracked(file, this.options.env);
    if (reason) throw notRun(file, reason);
  }
}

const notRun = (file: string, reason: string): DoctorError =>
  new DoctorError(`${file} is not run, because ${reason}. Take the provider from outside the repository.`);
