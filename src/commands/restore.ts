import type { WriteOptions } from '../repair/commit';
import { type HistoryEntry, historyOfStore, ownBackups } from '../repair/history';
import { planRestore, type Restoration, type RestoreChoice } from '../repair/restore';
import { NothingToRestore } from '../repair/restore-source';
import type { SelectionOptions } from '../roots/selection';
import type { Target } from '../roots/target';
import type { Backup } from '../store/backups';
import { DoctorError } from '../support/errors';
import { eachRoot, type PaceOptions } from './each-root';
import { type OneStateOptions, refuseStandardInput, withOneState } from './one-state';
import { accessOf, type TargetOptions } from './options';
import { openScope } from './scope';

interface RestoreSteps extends RestoreChoice, WriteOptions {
  /** Asked just before the write. */
  readonly confirm?: (restoration: Restoration) => boolean | Promise<boolean>;
}

export interface RestoreOptions extends OneStateOptions, RestoreSteps {}

export interface RestoreResult extends Omit<Restoration, 'apply'> {
  readonly written: boolean;
  /** The backup of what was replaced. */
  readonly replaced?: string;
}

export interface ManyStatesOptions extends TargetOptions, Omit<SelectionOptions, 'plan'>, PaceOptions {
  /** The config file, whose `exclude` applies. Default: the nearest `.tfdoctor.yaml`. */
  readonly config?: string;
}

export interface FailedState {
  readonly source: string;
  readonly error: string;
}

/** A state that has no repair to undo, or was never applied. */
export interface SkippedState {
  readonly source: string;
  readonly skipped: string;
}

export interface StateHistory {
  readonly source: string;
  /** Newest first. */
  readonly versions: readonly HistoryEntry[];
  /** Why some of the history could not be listed. */
  readonly problems: readonly string[];
}

/** Puts an earlier version back, under the next serial. */
export async function restore(options: RestoreOptions = {}): Promise<RestoreResult> {
  refuseStandardInput(options.target);
  return withOneState(options, (target) => restoreTarget(target, options));
}

/** Restores each state that the options select. A failure of one does not stop the others. */
export async function restoreAll(
  options: ManyStatesOptions & RestoreSteps = {},
): Promise<(RestoreResult | SkippedState | FailedState)[]> {
  const { backup, targets = [], recursive, changedSince, allWorkspaces, confirm, concurrency } = options;
  if (backup !== undefined && (targets.length > 1 || recursive || changedSince !== undefined || allWorkspaces)) {
    throw new DoctorError('--backup belongs to one state. Name only that one.');
  }
  return eachState({ ...options, concurrency: confirm ? 1 : concurrency }, (target) =>
    restoreTarget(target, options).catch((error) => {
      if (error instanceof NothingToRestore) return { source: target.store.source, skipped: error.message };
      throw error;
    }),
  );
}

/** Our own backups of one state, newest first. */
export const backupsOf = (options: RestoreOptions = {}): Promise<Backup[]> =>
  withOneState(options, async ({ store }) =>
    (await ownBackups(await store.writer())).map(({ origin: _, ...backup }) => backup),
  );

/** For each state that the options select: our backups, Terraform's own, and the backend's versions. */
export const historyOf = (options: ManyStatesOptions = {}): Promise<(StateHistory | FailedState)[]> =>
  eachState(options, async ({ store }) => {
    const { versions, problems } = await historyOfStore(store);
    return { source: store.source, versions: versions.map(({ read: _, ...entry }) => entry), problems };
  });

async function restoreTarget({ root, store }: Target, steps: RestoreSteps): Promise<RestoreResult> {
  const planned = await planRestore(store, root.folder, steps);
  const { apply, ...restoration } = planned;
  const isWanted = !planned.isAlreadyRestored && (await steps.confirm?.(planned)) !== false;
  const write = isWanted ? await apply(steps) : undefined;
  if (!write) return { ...restoration, written: false };
  return { ...restoration, written: true, replaced: write.backup, serial: write.serial };
}

async function eachState<T>(
  options: ManyStatesOptions,
  work: (target: Target) => Promise<T>,
): Promise<(T | FailedState)[]> {
  const { targets = [], concurrency, onProgress } = options;
  refuseStandardInput(...targets);
  const access = accessOf(options);
  const { roots, repositories } = await openScope({ ...options, baseline: false }, access.env);
  const failed = ({ source }: { source: string }, error: string): FailedState => ({ source, error });
  return eachRoot<T | FailedState>({ roots, repositories, access, concurrency, onProgress, work, failed });
}
