import type { Store } from '../store/store';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { listOf } from '../support/words';
import { selectedWorkspace } from '../terraform/root-layout';

export interface WorkspaceOptions {
  /** Default: the one that Terraform would use. */
  readonly workspace?: string;
  readonly allWorkspaces?: boolean;
  /** A workspace that does not exist has no state yet, instead of being an error. It is not created. */
  readonly allowNewWorkspace?: boolean;
}

export interface PickedWorkspace {
  readonly workspace: string;
  readonly otherWorkspaces: readonly string[];
  /** It does not exist, and must not be read. */
  readonly isNew?: boolean;
}

export interface OpenBackend {
  readonly picked: readonly PickedWorkspace[];
  storeOf(workspace: string): Store;
  close?(): void;
}

/** The CLI would create a workspace that it is asked to read, so only those in `existing` are ever read. */
export function pickWorkspaces(
  root: string,
  existing: readonly string[],
  selected: string | undefined,
  { workspace = selected ?? 'default', allWorkspaces, allowNewWorkspace }: WorkspaceOptions,
): PickedWorkspace[] {
  if (allWorkspaces && existing.length > 0) return existing.map((name) => ({ workspace: name, otherWorkspaces: [] }));
  const isNew = !existing.includes(workspace);
  if (isNew && !allowNewWorkspace) {
    throw new DoctorError(`${root} has no workspace "${workspace}". It has ${listOf(existing, 20) || 'none'}.`);
  }
  return [{ workspace, isNew, otherWorkspaces: existing.filter((name) => name !== workspace) }];
}

export function pickRemoteWorkspaces(
  { root, workingFolder, env }: { root: string; workingFolder: string; env: Environment },
  existing: readonly string[],
  options: WorkspaceOptions,
): PickedWorkspace[] {
  // A `cloud` block that names its workspace has no "default".
  const selected = selectedWorkspace(workingFolder, env) ?? (existing.length === 1 ? existing[0] : undefined);
  return pickWorkspaces(root, existing, selected, options);
}

/** Backends always list "default". A team that uses only named workspaces has no state there, so it is left out. */
export async function storesOfWorkspaces(
  picked: readonly PickedWorkspace[],
  storeOf: OpenBackend['storeOf'],
): Promise<Store[]> {
  const listed = picked.flatMap(({ workspace, otherWorkspaces }) => [workspace, ...otherWorkspaces]);
  const isInDoubt = listed.includes('default') && picked.some(({ workspace }) => workspace !== 'default');
  const isAbsent = isInDoubt && (await holdsNothing(storeOf('default')));
  const isKept = (name: string): boolean => !isAbsent || name !== 'default';
  return picked
    .filter(({ workspace }) => isKept(workspace))
    .map(({ workspace, otherWorkspaces, isNew }) => ({
      ...storeOf(workspace),
      ...(isNew && { read: async () => undefined }),
      workspace,
      otherWorkspaces: otherWorkspaces.filter(isKept),
    }));
}

/** A state that cannot be read counts as present, so that its error is reported later. */
const holdsNothing = (store: Store): Promise<boolean> =>
  store.read().then(
    (bytes) => !bytes,
    () => false,
  );
