// Which roots one command looks at.

import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { findRoots, type RootOptions } from './find-roots';
import type { Repositories } from './repository';
import type { Root } from './root';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

/** The config file's part in a selection. */
interface Config {
  readonly folder: string;
  readonly exclude: readonly string[];
}

export interface SelectionOptions extends RootOptions {
  /** Globs of directories that `recursive` leaves out, relative to the current directory. */
  readonly exclude?: readonly string[];
  /** A git revision. Take the roots whose provider versions have changed since, and report what that brings. */
  readonly changedSince?: string;
  /** Take this share of the roots. */
  readonly shard?: Shard;
}

export interface Selection {
  readonly roots: readonly Root[];
  readonly shard?: Shard;
  /** How many directories the exclusions left out. */
  readonly excluded: number;
  /** What a report should say about the selection. */
  readonly notices?: readonly string[];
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
  const isExcluded = recursive ? await exclusion(options.exclude, config) : undefined;
  let excluded = 0;
  const found = await findRoots({ ...options, recursive }, (folder) => {
    const isLeftOut = isExcluded?.(folder) ?? false;
    if (isLeftOut) excluded++;
    return isLeftOut;
  });
  const picked =
    changedSince === undefined
      ? found
      : await (await import('./bumps')).bumpedRoots(found, changedSince, repositories, env);
  const places = shard ? picked.filter((_, at) => at % shard.count === shard.index - 1) : picked;
  const paths = new Set(places.map(({ path }) => path));
  const tops = recursive ? (options.targets?.length ? options.targets : ['.']) : found.map(({ folder }) => folder);
  return { roots: places, shard, excluded, passedOver: found.filter(({ path }) => !paths.has(path)), tops };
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
