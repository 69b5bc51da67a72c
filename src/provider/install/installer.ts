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
    const { provider, name } = wanted;
    const binary = await remember(this.turns, name, () => new Turns()).take(() => this.find(wanted, context));
    return { provider, version, name, binary };
  }

  private async find(wanted: Wanted, { root, beforeBump }: InstallContext): Promise<string> {
    const keyOf = (hash: string): string => `${wanted.name} ${hash}`;
    const known = wanted.hashes.map((hash) => this.verified.get(keyOf(hash))).find(Boolean);
    if (known) return known;
    const isUntrusted = beforeBump !== undefined || this.options.changedSince !== undefined;
    const data = resolve(dataFolder(root, this.options.env));
    const { binary, hash } =
      (isUntrusted ? undefined : await this.fromDataFolder(wanted, data)) ??
      (await remember(this.fetched, `${wanted.provider.address} ${wanted.version} ${wanted.hashes}`, () =>
        this.fetch(wanted, isUntrusted),
      ));
    if (isUntrusted && isInDataFolder(binary, data))
      throw notRun(binary, 'the `init` of a branch may have put it there, and --changed-since trusts no such file');
    return hash ? remember(this.verified, keyOf(hash), () => binary) : binary;
  }

  /** The copy that `init` put into the root. */
  private async fromDataFolder(wanted: Wanted, data: string): Promise<Package | undefined> {
    const folder = packageFolder(join(data, 'providers'), wanted.provider, wanted.version);
    const binary = wanted.hashes.length > 0 ? executableIn(folder, wanted.provider) : undefined;
    if (!binary) return undefined;
    const [tracked, hash] = await Promise.all([whyTracked(binary, this.options.env), hashOf(folder, this.cache)]);
    return !tracked && wanted.hashes.includes(hash) ? { binary, hash } : undefined;
  }

  private async fetch(wanted: Wanted, isUntrusted: boolean): Promise<Package> {
    const { pluginDirs = [] } = this.options;
    const found =
      (pluginDirs.length > 0 ? await this.fromPluginDirs(wanted, pluginDirs) : await this.downloads.find(wanted)) ??
      (await this.downloads.download(wanted, isUntrusted));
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
    // `init` is about to unpack one of these.
    for (const archive of folders.flatMap((folder) => releasesIn(folder, wanted.provider).archives))
      if (versionShownBy(archive) === wanted.version) await this.refuseIfTracked(archive);
    return undefined;
  }

  private async refuseIfTracked(file: string): Promise<void> {
    const reason = await whyTracked(file, this.options.env);
    if (reason) throw notRun(file, reason);
  }
}

const notRun = (file: string, reason: string): DoctorError =>
  new DoctorError(`${file} is not run, because ${reason}. Take the provider from outside the repository.`);
