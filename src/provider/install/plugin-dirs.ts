// `--plugin-dir`: a mirror, a plugin cache, or any directory where an executable's path shows its version.
import { readdirSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { attempt } from '../../support/errors';
import type { Provider } from '../../terraform/provider-address';
import { executableIn, isExecutableOf, PLATFORM, packageFolder } from './package';
import type { Wanted } from './wanted';

const VERSION_IN_PATH = /[-_v/\\](\d+\.\d+\.\d+(?:-[\da-z.]+?)?)(?=$|[_/\\]|\.exe)/gi;
const PLATFORM_NAME = /^(linux|darwin|windows|\w+bsd|solaris)_\w+$/;

/** The version that is nearest to the end of the path. */
export const versionShownBy = (file: string): string | undefined => [...file.matchAll(VERSION_IN_PATH)].at(-1)?.[1];

/** This platform's executables of a provider, and its archives, which `init` can unpack. */
export function releasesIn(folder: string, provider: Provider): { executables: string[]; archives: string[] } {
  const entries = attempt(`read ${folder}`, () => readdirSync(folder, { recursive: true, withFileTypes: true }));
  const files = entries.flatMap((entry) => (entry.isDirectory() ? [] : resolve(entry.parentPath, entry.name))).sort();
  const isForThisPlatform = (file: string): boolean =>
    (PLATFORM_NAME.exec(basename(dirname(file)))?.[0] ?? PLATFORM) === PLATFORM;
  return {
    executables: files.filter((file) => isExecutableOf(provider, basename(file)) && isForThisPlatform(file)),
    archives: files.filter(
      (file) => basename(file).startsWith(`terraform-provider-${provider.type}_`) && file.endsWith(`_${PLATFORM}.zip`),
    ),
  };
}

export const executableUnder = (folder: string, { provider, version }: Wanted): string | undefined =>
  executableIn(resolve(packageFolder(folder, provider, version)), provider) ??
  releasesIn(folder, provider).executables.find((file) => versionShownBy(file) === version);
