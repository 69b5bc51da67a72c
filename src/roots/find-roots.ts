// Turns the command line's targets into roots.
import { statSync } from 'node:fs';
import { basename, dirname, join, normalize, resolve } from 'node:path';
import { openConfiguration } from '../evidence/configuration/files';
import { DoctorError, orElse } from '../support/errors';
import type { Exclusions } from './exclusions';
import { type Root, WORKSPACES_FOLDER } from './root';

export interface RootOptions {
  /** State files, root modules' directories, or `-` for `input`. Default: the current directory. */
  readonly targets?: readonly string[];
  /** Where the lock file and configuration of a file or `-` are. */
  readonly root?: string;
  /** Take every root module under the directories named. */
  readonly recursive?: boolean;
  /** The program that the user named. Only OpenTofu reads `.tofu` files. */
  readonly binary?: string;
}

export function isDirectory(path: string): boolean {
  // If this fails, reading it will say why.
  return orElse(false, () => statSync(path).isDirectory());
}

export async function findRoots(options: RootOptions, exclusions?: Exclusions): Promise<Root[]> {
  if (options.root !== undefined && !isDirectory(options.root))
    throw new DoctorError(`the root ${options.root} is not a directory.`);
  const roots = new Map<string, Root>();
  for (const target of options.targets?.length ? options.targets : ['.']) {
    const found =
      options.recursive && isDirectory(target)
        ? await (await import('./discover')).discoverRoots(target, options.binary, exclusions)
        : [rootOf(target, options)];
    for (const root of found) if (!roots.has(resolve(root.path))) roots.set(resolve(root.path), root);
  }
  return [...roots.values()];
}

function rootOf(path: string, { root: givenRoot, binary }: RootOptions): Root {
  const at = (kind: Root['kind'], folder: string): Root => ({
    kind,
    path,
    folder,
    files: openConfiguration(folder, { binary }),
  });
  if (path === '-') return at('input', givenRoot ?? '.');
  if (isDirectory(path)) return at('root', normalize(path).replace(/(?<=.)\/$/, ''));
  const folder = dirname(path);
  return at('file', givenRoot ?? (basename(dirname(folder)) === WORKSPACES_FOLDER ? join(folder, '../..') : folder));
}
