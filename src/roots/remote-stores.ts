import type { ConfiguredBackend } from '../evidence/configuration/model';
import { listWorkspaces } from '../store/through-cli/access';
import { remoteStore } from '../store/through-cli/store';
import { selectedWorkspace } from '../terraform/root-layout';
import { namesTerragrunt } from '../terraform/user-cli';
import type { AccessOptions, OpenRoot } from './access';
import { reachBackend } from './backend';
import { scratchFolder } from './scratch-root';
import { reachUnit } from './terragrunt';
import { pickWorkspaces } from './workspaces';

/** Without `configured`, the root is a Terragrunt unit. */
export async function openRemote(
  root: string,
  configured: ConfiguredBackend | undefined,
  options: AccessOptions,
): Promise<OpenRoot> {
  const { folder, remove } = scratchFolder();
  try {
    const access = configured
      ? await reachBackend(root, configured, folder, options)
      : await reachUnit(root, namesTerragrunt(options), folder, options);
    const existing = await listWorkspaces(access);
    // A `cloud` block that names its workspace has no "default".
    const selected = selectedWorkspace(root, options.env) ?? (existing.length === 1 ? existing[0] : undefined);
    const picked = pickWorkspaces(root, existing, selected, options);
    return {
      stores: picked.map((choice) => ({ ...remoteStore(access, choice.workspace, options), ...choice })),
      close: remove,
    };
  } catch (error) {
    remove();
    throw error;
  }
}
