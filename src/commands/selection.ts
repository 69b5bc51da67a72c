// Which places one run looks at.
import type { Shard } from '../diagnose/report';
import type { Config } from '../policy/config';
import type { BumpedRoot } from '../roots/bumps';
import type { Repositories } from '../roots/repository';
import { findRoots, type Root, type RootOptions } from '../roots/roots';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';

export interface SelectionOptions extends RootOptions {
  /** Globs of directories that `recursive` leaves out, relative to the current directory. */
  readonly exclude?: readonly string[];
  /** A git revision. Take the roots whose provider versions have changed since, and report what that brings. */
  readonly changedSince?: string;
  /** Take this share of the roots. */
  readonly shard?: Shard;
}

export interface Selection {
  readonly places: readonly (Root | BumpedRoot)[];
  /** Found, but another shard's or not bumped. */
  readonly passedOver: readonly Root[];
  /** The directories that were searched, or else the roots. */
  readonly tops: readonly string[];
}

export async function selectRoots(
  options: SelectionOptions,
  config: Config | undefined,
  repositories: Repositories,
  env: Environment,
): Promise<Selection> {
  const { changedSince, shard } = options;
  if (shard && !(shard.index >= 1 && shard.index <= shard.count))
    throw new DoctorError(`there is no shard ${shard.index} of ${shard.count}.`);
  const recursive = options.recursive || changedSince !== undefined;
  const found = await findRoots(
    { ...options, recursive },
    recursive ? await exclusion(options.exclude, config) : undefined,
  );
  const picked =
    changedSince === undefined
      ? found
      : await (await import('../roots/bumps')).bumpedRoots(found, changedSince, repositories, env);
  const places = shard ? picked.filter((_, at) => at % shard.count === shard.index - 1) : picked;
  const paths = new Set(places.map(({ path }) => path));
  const tops = recursive ? (options.targets?.length ? options.targets : ['.']) : found.map(({ root }) => root);
  return { places, passedOver: found.filter(({ path }) => !paths.has(path)), tops };
}

async function exclusion(
  patterns: readonly string[] = [],
  config: Config | undefined,
): Promise<((folder: string) => boolean) | undefined> {
  if (patterns.length === 0 && !config?.exclude.length) return undefined;
  const { folderMatcher } = await import('../support/glob');
  // As in a .gitignore, a name without a slash is left out at any depth.
  const anywhere = (globs: readonly string[]): string[] =>
    globs.flatMap((glob) => (/\/./.test(glob) ? glob : [glob, `**/${glob}`]));
  const matchers = [
    folderMatcher(anywhere(patterns), '.'),
    folderMatcher(anywhere(config?.exclude ?? []), config?.folder ?? '.'),
  ];
  return (folder) => matchers.some((matches) => matches(folder));
}
