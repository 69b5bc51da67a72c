// Finds a provider's executable. One that a lock file's hashes contradict is never returned.
import { readdirSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { readLockFile } from '../../evidence/lock-file';
import { type Environment, userFolder } from '../../support/environment';
import { attempt, DoctorError } from '../../support/errors';
import { dataFolder } from '../../terraform/root-layout';
import type { Cache } from './cache';
import { download } from './download';
import { executableIn, hashOf, isExecutableOf, PLATFORM, packageFolder } from './package';
import type { SupplyOptions, Wanted } from './wanted';

export const installedFolder = ({ root, provider, version }: Wanted, env: Environment): string =>
  packageFolder(join(dataFolder(root, env), 'providers'), provider, version);

export async function supply(wanted: Wanted, options: SupplyOptions, cache: Cache): Promise<string> {
  const { env, pluginDirs = [] } = options;
  const found = (await verified(wanted, env, cache)) ?? (await fromPluginDirs(wanted, pluginDirs, cache));
  if (found) return resolve(found);
  const kept = join(userFolder('XDG_CACHE_HOME', env), 'providers', wanted.provider.address, wanted.version);
  const earlier = pluginDirs.length > 0 ? undefined : await fromDownload(wanted, kept, cache);
  if (earlier) return earlier;
  await download(wanted, kept, options);
  const downloaded = await fromDownload(wanted, kept, cache);
  if (downloaded) return downloaded;
  throw new DoctorError(`cannot get ${wanted.name}: what was installed in ${kept} does not match its lock file.`);
}

/** The copy that `init` put into the root. */
async function verified(wanted: Wanted, env: Environment, cache: Cache): Promise<string | undefined> {
  const folder = installedFolder(wanted, env);
  const executable = wanted.hashes.length > 0 ? executableIn(folder, wanted.provider) : undefined;
  return executable && wanted.hashes.includes(await hashOf(folder, cache)) ? executable : undefined;
}

async function fromDownload(wanted: Wanted, root: string, cache: Cache): Promise<string | undefined> {
  const hashes = readLockFile(root)?.[0]?.hashes ?? [];
  // The user's lock file may know this platform only by its archive's hash, which the download's has beside its own.
  const isSameRelease = wanted.hashes.length === 0 || hashes.some((hash) => wanted.hashes.includes(hash));
  return isSameRelease ? verified({ ...wanted, root, hashes }, {}, cache) : undefined;
}

/** A mirror, a plugin cache, or any directory where the executable's path shows its version. */
async function fromPluginDirs(wanted: Wanted, folders: readonly string[], cache: Cache): Promise<string | undefined> {
  const { provider, version, hashes, name } = wanted;
  const showsVersion = new RegExp(`[-_v/\\\\]${version.replaceAll('.', '\\.')}($|[_/\\\\]|\\.exe)`);
  const fits = (file: string): boolean => {
    const platform = /^(linux|darwin|windows|\w+bsd|solaris)_\w+$/.exec(basename(dirname(file)))?.[0];
    return isExecutableOf(provider, basename(file)) && showsVersion.test(file) && (platform ?? PLATFORM) === PLATFORM;
  };
  const search = (folder: string): string | undefined =>
    attempt(`read ${folder}`, () => readdirSync(folder, { recursive: true, withFileTypes: true }))
      .flatMap((entry) => (entry.isDirectory() ? [] : resolve(entry.parentPath, entry.name)))
      .find(fits);
  for (const folder of folders) {
    const executable = executableIn(packageFolder(folder, provider, version), provider) ?? search(folder);
    if (!executable) continue;
    if (hashes.length === 0 || hashes.includes(await hashOf(dirname(executable), cache))) return executable;
    throw new DoctorError(`${executable} does not match the lock file's hashes for ${name}, so it is not run.`);
  }
  return undefined;
}
