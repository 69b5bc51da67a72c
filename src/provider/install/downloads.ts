// The providers that the user's own CLI has installed for us. Each is stored under its hash and never changed, so runs
// can share the directory and damage can be detected.
import { accessSync, constants, lstatSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { LOCK_FILE, readLockFile } from '../../evidence/lock-file';
import { remember } from '../../support/collections';
import { userFolder } from '../../support/environment';
import { DoctorError, orElse } from '../../support/errors';
import { hclString } from '../../support/quote';
import type { Cache } from './cache';
import type { InstallOptions } from './options';
import { executableIn, hashOf, type Package, packageFolder } from './package';
import { ScratchInit } from './scratch-init';
import type { Wanted } from './wanted';

const ENTRY_NAME = /^[0-9a-f]{64}$/;

const entryName = (hash: string): string => Buffer.from(hash.slice('h1:'.length), 'base64').toString('hex');
const hashOfEntry = (name: string): string => `h1:${Buffer.from(name, 'hex').toString('base64')}`;

/** A lock file made on another platform knows this one only by its archive's hash, which only `init` can check. */
const acceptanceKey = ({ hashes }: Wanted, hash: string): string =>
  `accepted ${hash} ${hashes.filter((known) => known.startsWith('zh:')).sort()}`;

/** Replay and the forecast ask for the same release at the same time. */
const underWay = new Map<string, Promise<Package>>();

export class Downloads {
  constructor(
    private readonly options: InstallOptions,
    private readonly cache: Cache,
  ) {}

  /** An earlier download that is whole, and that the lock file accepts. */
  async find(wanted: Wanted): Promise<Package | undefined> {
    const names = orElse([], () => readdirSync(this.folderOf(wanted))).filter((name) => ENTRY_NAME.test(name));
    for (const hash of names.map(hashOfEntry)) {
      const isAccepted =
        wanted.hashes.length === 0 || wanted.hashes.includes(hash) || this.cache.read(acceptanceKey(wanted, hash));
      const found = isAccepted && (await this.wholeEntry(wanted, hash));
      if (found) return found;
    }
    return undefined;
  }

  download(wanted: Wanted, isUntrusted: boolean): Promise<Package> {
    const key = `${this.folderOf(wanted)} ${wanted.hashes} ${isUntrusted} ${this.options.pluginDirs}`;
    return remember(underWay, key, () => this.runInit(wanted, isUntrusted).finally(() => underWay.delete(key)));
  }

  /** An untrusted branch's `init` may have filled the user's plugin cache, so that is then left out. */
  private async runInit(wanted: Wanted, isUntrusted: boolean): Promise<Package> {
    const { provider, version, hashes, name } = wanted;
    const init = new ScratchInit(provider, `get ${name}`, this.folderOf(wanted), this.options);
    try {
      if (hashes.length > 0) {
        const entry = `version = "${version}"\nhashes = [${hashes.map(hclString).join(', ')}]`;
        writeFileSync(join(init.folder, LOCK_FILE), `provider "${provider.address}" {\n${entry}\n}\n`);
      }
      this.options.onProgress?.(`Getting ${name} with ${init.cli.name} init`);
      const ownCache = isUntrusted ? init.makePluginCache() : undefined;
      const completion = await init.run(version, { env: ownCache ? { TF_PLUGIN_CACHE_DIR: ownCache } : {} });
      if (!completion.isOk) throw init.failure(completion);

      const folder = packageFolder(ownCache ?? join(init.folder, '.terraform', 'providers'), provider, version);
      if (!executableIn(folder, provider))
        throw new DoctorError(`cannot get ${name}: ${init.cli.name} init installed no executable for it.`);
      // `init` has just hashed the package. If it recorded only one hash, that is the one.
      const [only, other] = readLockFile(init.folder)?.[0]?.hashes.filter((hash) => hash.startsWith('h1:')) ?? [];
      const hash = only && !other ? only : await hashOf(folder);
      if (hashes.length > 0 && !hashes.includes(hash))
        this.cache.write(acceptanceKey(wanted, hash), Buffer.from('yes'));
      return await this.keep(wanted, folder, hash);
    } finally {
      init.remove();
    }
  }

  private async keep(wanted: Wanted, folder: string, hash: string): Promise<Package> {
    const earlier = await this.wholeEntry(wanted, hash);
    if (earlier) return earlier;
    const entry = join(this.folderOf(wanted), entryName(hash));
    // This fails if another run has just put the same package there.
    orElse(undefined, () => renameSync(folder, entry));
    const binary = executableIn(entry, wanted.provider);
    if (!binary) throw new DoctorError(`cannot keep ${wanted.name} in ${dirname(entry)}. Delete that directory.`);
    return { binary, hash };
  }

  /** Removes an entry that is damaged, so that it can be made again. */
  private async wholeEntry(wanted: Wanted, hash: string): Promise<Package | undefined> {
    const entry = join(this.folderOf(wanted), entryName(hash));
    const changedAt = (): number | undefined => lstatSync(entry, { throwIfNoEntry: false })?.ctimeMs;
    const seen = changedAt();
    if (seen === undefined) return undefined;
    const binary = executableIn(entry, wanted.provider);
    if (binary && isRunnable(binary) && (await hashOf(entry, this.cache).catch(() => '')) === hash)
      return { binary, hash };
    // Another run may have made it again while it was being hashed.
    if (changedAt() === seen) orElse(undefined, () => rmSync(entry, { recursive: true, force: true }));
    return undefined;
  }

  /** What was unpacked from `--plugin-dir` is kept apart, so that no later run takes it for the registry's. */
  private folderOf({ provider, version }: Wanted): string {
    const kind = this.options.pluginDirs?.length ? 'unpacked' : 'providers';
    return join(userFolder('XDG_CACHE_HOME', this.options.env), kind, provider.address, version);
  }
}

/** Some CI caches lose the mode of their files. */
const isRunnable = (file: string): boolean => orElse(false, () => accessSync(file, constants.X_OK) === undefined);
