// A branch can commit a script together with a lock file that vouches for it. So hashes alone do not make a file safe.
import { execFile } from 'node:child_process';
import { lstatSync, readlinkSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { promisify } from 'node:util';
import { Repositories } from '../../roots/repository';
import { groupBy } from '../../support/collections';
import type { Environment } from '../../support/environment';
import { attempt, orElse } from '../../support/errors';

/** Why a file must not be run, as a clause. Undefined if git tracks neither it nor any link that leads to it. */
export async function whyTracked(file: string, env: Environment): Promise<string | undefined> {
  const repositories = new Repositories();
  for (const [top, paths] of groupBy(pathsTo(file), (path) => repositories.topOf(dirname(path)))) {
    if (!top) continue;
    // Git runs at the top only, because a directory that a branch has committed can pose as a repository.
    const args = ['ls-files', '-z', '--', ...paths.map((path) => `:(literal,icase)${relative(top, path)}`)];
    // In a hook, these would point git at another index or repository.
    const passed = { ...env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
    const listing = await promisify(execFile)('git', args, { cwd: top, env: passed }).catch(() => undefined);
    if (!listing) return `git cannot say whether the repository in ${top} tracks it`;
    if (listing.stdout) return `git tracks ${join(top, listing.stdout.split('\0')[0] as string)}`;
  }
  return undefined;
}

/** Whether a file, or a link that leads to it, is in a directory that some root's `init` has filled. */
export function isInDataFolder(file: string, dataFolder: string): boolean {
  const real = orElse(resolve(dataFolder), () => realpathSync.native(dataFolder));
  return pathsTo(file).some((path) => path.startsWith(real + sep) || path.split(sep).includes('.terraform'));
}

/** Where the file really is, and where each link on the way to it is. */
const pathsTo = (file: string): string[] =>
  attempt(`read ${file}`, () => [realpathSync.native(file), ...linksTo(resolve(file))]);

function linksTo(path: string): string[] {
  const parent = dirname(path);
  if (parent === path) return [];
  if (!lstatSync(path).isSymbolicLink()) return linksTo(parent);
  const realParent = realpathSync.native(parent);
  return [join(realParent, basename(path)), ...linksTo(parent), ...linksTo(resolve(realParent, readlinkSync(path)))];
}
