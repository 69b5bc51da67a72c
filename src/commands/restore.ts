import type { WriteOptions } from '../repair/commit';
import { planRestore, type Restoration, type RestoreChoice } from '../repair/restore';
import { findRoots } from '../roots/find-roots';
import { openRoot } from '../roots/stores';
import { allBackups, type Backup } from '../store/backups';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { accessOf, type TargetOptions } from './options';

export interface RestoreOptions extends Omit<TargetOptions, 'allWorkspaces'>, RestoreChoice, WriteOptions {
  /** Where the lock file and configuration of a state file are. */
  readonly root?: string;
  /** A state file or a root module's directory. Default: the current directory. */
  readonly target?: string;
  /** Asked just before the write. */
  readonly confirm?: (restoration: Restoration) => boolean | Promise<boolean>;
}

export interface RestoreResult extends Omit<Restoration, 'apply'> {
  readonly written: boolean;
  /** The backup of what was replaced. */
  readonly replaced?: string;
}

/** Puts a backup back, under the next serial. */
export const restore = (options: RestoreOptions = {}): Promise<RestoreResult> =>
  withStore(options, async (store, root) => {
    const planned = await planRestore(store, root, options);
    const { apply, ...restoration } = planned;
    const replaced = (await options.confirm?.(planned)) === false ? undefined : await apply(options);
    return { ...restoration, written: replaced !== undefined, replaced };
  });

/** Newest first. */
export const backupsOf = (options: RestoreOptions = {}): Promise<Backup[]> =>
  withStore(options, async (store) => allBackups(await store.writer()));

async function withStore<T>(options: RestoreOptions, work: (store: Store, root: string) => Promise<T>): Promise<T> {
  const [place] = await findRoots({ targets: [options.target ?? '.'], root: options.root });
  if (!place || place.kind === 'input') throw new DoctorError('restore needs a state file or a root module.');
  const { stores, close } = await openRoot(place, accessOf(options));
  try {
    return await work(stores[0] as Store, place.folder);
  } finally {
    close?.();
  }
}
