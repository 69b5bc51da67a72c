import { findRoots } from '../roots/find-roots';
import { Repositories } from '../roots/repository';
import { openRoot } from '../roots/stores';
import { identify, type Target } from '../roots/target';
import { DoctorError } from '../support/errors';
import { accessOf, type TargetOptions } from './options';

export interface OneStateOptions extends Omit<TargetOptions, 'allWorkspaces'> {
  /** A state file or a root module's directory. Default: the current directory. */
  readonly target?: string;
  /** Where the lock file and configuration of a state file are. */
  readonly root?: string;
}

export function refuseStandardInput(...targets: (string | undefined)[]): void {
  if (!targets.includes('-')) return;
  throw new DoctorError('standard input has no history and cannot be written. Name a state file or a root module.');
}

/** For the commands that work on one state. Unlike `eachRoot`, it lets a failure through. */
export async function withOneState<T>(options: OneStateOptions, work: (target: Target) => Promise<T>): Promise<T> {
  const { target = '.', binary } = options;
  const [root] = await findRoots({ targets: [target], root: options.root, binary });
  if (!root) throw new DoctorError(`${target} is not a state file or a root module.`);
  const { stores, unit, close } = await openRoot(root, accessOf({ ...options, allWorkspaces: false }));
  try {
    const [store] = stores;
    if (!store || stores.length > 1) throw new DoctorError(`${target} is not one state. Choose with --workspace.`);
    return await work({ root: { ...root, unit }, store, identity: identify(root, store, new Repositories()) });
  } finally {
    close?.();
  }
}
