// From a place to the stores of its states.
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfiguredBackend } from '../evidence/configuration/model';
import { fileStore, memoryStore } from '../store/local/store';
import type { Store } from '../store/store';
import { attempt, DoctorError } from '../support/errors';
import { dataFolder, initialisedBackend, selectedWorkspace, under } from '../terraform/root-layout';
import { namesTerragrunt } from '../terraform/user-cli';
import type { AccessOptions, OpenRoot } from './access';
import { type Root, WORKSPACES_FOLDER } from './root';
import { pickWorkspaces } from './workspaces';

const NO_BACKEND: ConfiguredBackend = { type: 'local', settings: {}, isEncrypted: false, standalone: {} };

export async function openRoot(place: Root, options: AccessOptions): Promise<OpenRoot> {
  if (place.kind !== 'root' && options.workspace !== undefined) {
    throw new DoctorError(`${place.path} is one state, and has no workspaces. Name its root module instead.`);
  }
  if (place.kind === 'file') return { stores: [fileStore(place.path, options)] };
  if (place.kind === 'input') {
    if (!options.input) throw new DoctorError('the target "-" needs the option `input`.');
    return { stores: [memoryStore('standard input', options.input)] };
  }
  const { folder: root, files } = place;
  const entries = attempt(`read ${root}`, () => readdirSync(root));
  const openRemote = async (backend?: ConfiguredBackend): Promise<OpenRoot> =>
    (await import('./remote-stores')).openRemote(root, backend, options);
  if (entries.includes('terragrunt.hcl') || namesTerragrunt(options)) return openRemote();

  const configured = (await files.backend()) ?? NO_BACKEND;
  const isEncrypted = configured.isEncrypted || Boolean(options.env.TF_ENCRYPTION);
  if (configured.type !== 'local' || isEncrypted) return openRemote({ ...configured, isEncrypted });
  const initialised = options.init ? undefined : initialisedBackend(dataFolder(root, options.env));
  if (initialised && initialised.type !== 'local') {
    const next = 'Run `terraform init` to settle where the state is, or name the state file itself.';
    throw new DoctorError(
      `${root} was initialised for the ${initialised.type} backend, which its configuration does not name. ${next}`,
    );
  }
  if (!files.exist && !initialised && !entries.includes('terraform.tfstate') && !entries.includes(WORKSPACES_FOLDER)) {
    throw new DoctorError(
      `${root} holds no configuration and no state. Name a root module or a state file, or pass --recursive.`,
    );
  }
  const given = (options.backendConfig ?? []).map((setting) => setting.split(/=(.*)/s));
  if (given.some((parts) => parts.length === 1))
    throw new DoctorError(`${root} keeps its state in a file, so --backend-config must be KEY=VALUE.`);
  return {
    stores: localStores(
      root,
      { ...configured.settings, ...initialised?.settings, ...Object.fromEntries(given) },
      options,
    ),
  };
}

function localStores(root: string, settings: Readonly<Record<string, unknown>>, options: AccessOptions): Store[] {
  const text = (name: string, fallback: string): string =>
    (typeof settings[name] === 'string' && settings[name]) || fallback;
  const stateFile = under(root, text('path', 'terraform.tfstate'));
  const workspacesFolder = under(root, text('workspace_dir', WORKSPACES_FOLDER));
  const named = existsSync(workspacesFolder) ? readdirSync(workspacesFolder, { withFileTypes: true }) : [];
  const existing = ['default', ...named.filter((entry) => !entry.isFile()).map(({ name }) => name)];
  return pickWorkspaces(root, existing, selectedWorkspace(root, options.env), options).map((picked) => {
    const file =
      picked.workspace === 'default' ? stateFile : join(workspacesFolder, picked.workspace, 'terraform.tfstate');
    return { ...fileStore(file, options, true), ...picked };
  });
}
