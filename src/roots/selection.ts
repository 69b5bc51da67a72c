// Which roots one command looks at.

import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import type { ExcludeList, Exclusions } from './exclusions';
import { findRoots, type RootOptions } from './find-roots';
import type { Repositories } from './repository';
import type { Root } from './root';

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

export interface SelectionOptions extends RootOptions {
  /** Globs of directories that `recursive` leaves out, relative to the current directory. */
  readonly exclude?: readonly string[];
  /** A git revision. Take the roots whose provider versions have changed since, and report what that brings. */
  readonly changedSince?: string;
  /** Take this share of the roots. */
  readonly shard?: Shard;
  /** A plan's file. It belongs to one root. */
  readonly plan?: string;
}

export interface Selection {
  readonly roots: readonly Root[];
  readonly shard?: Shard;
  /** How many directories the exclusions left out. */
  readonly excluded: number;
  /** What a report should say about the selection. */
  readonly notices?: readonly string[];
  /** The roots that were found, but belong to another shard or have no bump. */
  readonly passedOver: readonly Root[];
  /** The directories that were searched, or else the roots. */
  readonly tops: readonly string[];
}

export async function selectRoots(
  options: SelectionOptions,
  config: ExcludeList | undefined,
  repositories: Repositories,
  env: Environment,
): Promise<Selection> {
  const { changedSince, shard } = options;
  if (shard && !(shard.index >= 1 && shard.index <= shard.count))
    throw new DoctorError(`there is no shard ${shard.index} of ${shard.count}.`);
  const recursive = options.recursive || changedSince !== undefined;
  const exclusions = recursive ? await openExclusions(options.exclude ?? [], config) : undefined;
  const found = await findRoots({ ...options, recursive }, exclusions);
  const excluded = exclusions?.count ?? 0;
  const tops = recursive ? (options.targets?.length ? options.targets : ['.']) : found.map(({ folder }) => folder);
  const picked =
    changedSince === undefined
      ? found
      : await (await import('./bumps')).bumpedRoots(
          found,
          { since: changedSince, binary: options.binary, searched: tops },
          repositories,
          env,
        );
  if (options.plan && picked.length > 1)
    throw new DoctorError(
      `--plan belongs to one root, and ${picked.length} are selected. Check each with its own plan.`,
    );
  const roots = shard ? picked.filter((_, at) => at % shard.count === shard.index - 1) : picked;
  const paths = new Set(roots.map(({ path }) => path));
  return { roots, shard, excluded, passedOver: found.filter(({ path }) => !paths.has(path)), tops };
}

/** The command line comes last, so that it can overrule the config file. */
async function openExclusions(
  exclude: readonly string[],
  config: ExcludeList | undefined,
): Promise<Exclusions | undefined> {
  const lists = [...(config ? [config] : []), { folder: '.', exclude }].filter((list) => list.exclude.length > 0);
  return lists.length > 0 ? new (await import('./exclusions')).Exclusions(lists) : undefined;
}
