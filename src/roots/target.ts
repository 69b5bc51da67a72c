import type { Store } from '../store/store';
import type { Repositories } from './repository';
import type { Root } from './root';

/** One state of a root. */
export interface Target {
  readonly root: Root;
  readonly store: Store;
  readonly identity: TargetIdentity;
  /** The run covers other workspaces of the same root too. */
  readonly isOneOfSeveral?: boolean;
}

export interface TargetIdentity {
  readonly source: string;
  /** The root module's directory, relative to the repository. */
  readonly root: string;
  /** Names the state in fingerprints and baselines. The same from any directory and on any machine. */
  readonly id: string;
  readonly workspace?: string;
  readonly backend?: { readonly type: string; readonly key: string };
}

/** Without a store, the identity names a root whose states could not be found. */
export function identify(root: Root, store: Store | undefined, repositories: Repositories): TargetIdentity {
  const folder = repositories.folderPath(root.folder);
  const workspace = store?.workspace;
  const file = root.kind === 'file' ? repositories.filePath(root.path) : undefined;
  const isRootsOwn = file === undefined || file === `${folder}/terraform.tfstate`.replace(/^\.\//, '');
  const id = isRootsOwn ? folder + (workspace && workspace !== 'default' ? `#${workspace}` : '') : file;
  return { source: store?.source ?? root.path, root: folder, id, workspace, backend: store?.backend };
}
