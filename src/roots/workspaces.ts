import { DoctorError } from '../support/errors';
import { listOf } from '../support/words';

export interface WorkspaceOptions {
  /** Default: the one that Terraform would use. */
  readonly workspace?: string;
  readonly allWorkspaces?: boolean;
}

/** Only ever picks from `existing`: reading a workspace that does not exist would create it. */
export function pickWorkspaces(
  root: string,
  existing: readonly string[],
  selected: string | undefined,
  { workspace = selected ?? 'default', allWorkspaces }: WorkspaceOptions,
): { workspace: string; otherWorkspaces: string[] }[] {
  if (allWorkspaces) return existing.map((name) => ({ workspace: name, otherWorkspaces: [] }));
  if (!existing.includes(workspace)) {
    throw new DoctorError(`${root} has no workspace "${workspace}". It has ${listOf(existing, 20) || 'none'}.`);
  }
  return [{ workspace, otherWorkspaces: existing.filter((name) => name !== workspace) }];
}
