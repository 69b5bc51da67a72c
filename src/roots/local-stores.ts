import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { fileStore } from '../store/local/store';
import { attempt, DoctorError } from '../support/errors';
import { stringAt } from '../support/json';
import { isPresent, selectedWorkspace, under } from '../terraform/root-layout';
import type { AccessOptions } from './access';
import { WORKSPACES_FOLDER } from './root';
import type { RootBackend } from './root-backend';
import { type OpenBackend, pickWorkspaces } from './workspaces';

export function localStores(backend: RootBackend, options: AccessOptions): OpenBackend {
  const { root, workingFolder, settings, unknown, env } = backend;
  if (unknown.length > 0) {
    const next = `Give its variables with --var or --var-file, or pass --backend-config ${unknown[0]}=PATH.`;
    throw new DoctorError(
      `${root}: the backend's "${unknown[0]}" cannot be evaluated, so there is no telling where the state is. ${next}`,
    );
  }
  const stateFile = under(workingFolder, stringAt(settings, 'path') || 'terraform.tfstate');
  const folder = under(workingFolder, stringAt(settings, 'workspace_dir') || WORKSPACES_FOLDER);
  const entries = isPresent(folder)
    ? attempt(`list the workspaces in ${folder}`, () => readdirSync(folder, { withFileTypes: true }))
    : [];
  const named = entries.flatMap((entry) => (entry.isFile() || entry.name === 'default' ? [] : entry.name));
  const isIgnored = !backend.configured.isDeclared && Boolean(options.backendConfig?.length);
  const notices = isIgnored ? [`${root} has no backend block, so --backend-config does not apply to it.`] : [];
  return {
    picked: pickWorkspaces(root, ['default', ...named], selectedWorkspace(workingFolder, env), options),
    storeOf(workspace) {
      const file = workspace === 'default' ? stateFile : join(folder, workspace, 'terraform.tfstate');
      const store = fileStore(file, options);
      return { ...store, notices, read: async () => (isPresent(file) ? store.read() : undefined) };
    },
  };
}
