// From a root to the stores of its states.
import { readdirSync } from 'node:fs';
import { UNIT_FILES } from '../evidence/root-files';
import { fileStore, memoryStore } from '../store/local/store';
import { attempt, DoctorError } from '../support/errors';
import { namesTerragrunt } from '../terraform/terragrunt-binary';
import type { AccessOptions, OpenRoot } from './access';
import { localStores } from './local-stores';
import { withReleasedBackups } from './released-backups';
import { type Root, STACK_FILE, WORKSPACES_FOLDER } from './root';
import { backendOfRoot, isEncrypted, NO_BACKEND, type RootBackend } from './root-backend';
import { type OpenBackend, storesOfWorkspaces } from './workspaces';

export async function openRoot(root: Root, options: AccessOptions): Promise<OpenRoot> {
  if (root.kind !== 'root' && options.workspace !== undefined) {
    throw new DoctorError(`${root.path} is one state, and has no workspaces. Name its root module instead.`);
  }
  if (root.kind === 'file') return { stores: [fileStore(root.path, options)] };
  if (root.kind === 'input') {
    if (!options.input) throw new DoctorError('the target "-" needs the option `input`.');
    return { stores: [memoryStore('standard input', options.input)] };
  }
  const backend = await findBackend(root, options);
  const { picked, storeOf, close } = await openBackend(backend, options);
  const stores = await storesOfWorkspaces(picked, storeOf);
  const { unit, cacheFolders } = backend;
  return { stores: stores.map((store) => ({ ...store, cacheFolders })), unit, close };
}

async function openBackend(backend: RootBackend, options: AccessOptions): Promise<OpenBackend> {
  const storage =
    backend.type === 'local'
      ? localStores(backend, options)
      : await (await import('./direct-stores')).directStores(backend, options);
  if ('whyNot' in storage) return (await import('./cli-stores')).cliStores(backend, storage.whyNot, options);
  const throughCipher = isEncrypted(backend) ? (await import('./cipher')).throughCipher : undefined;
  return {
    ...storage,
    storeOf(workspace) {
      const store = storage.storeOf(workspace);
      const readable = throughCipher?.(store, backend, workspace) ?? store;
      return withReleasedBackups(readable, workspace, backend, options.backupDir);
    },
  };
}

async function findBackend({ folder, files }: Root, options: AccessOptions): Promise<RootBackend> {
  const entries = attempt(`read ${folder}`, () => readdirSync(folder));
  const isUnit = UNIT_FILES.some((name) => entries.includes(name));
  if (entries.includes(STACK_FILE) && !isUnit) {
    const next = 'Run `terragrunt stack generate` there, and pass --recursive.';
    throw new DoctorError(`${folder} is a Terragrunt stack, and its units were not examined. ${next}`);
  }
  if (isUnit || namesTerragrunt(options)) return (await import('./terragrunt/backend')).backendOfUnit(folder, options);

  const backend = await backendOfRoot(folder, (await files.backend()) ?? NO_BACKEND, options);
  if (
    !files.exist &&
    !backend.earlier &&
    !['terraform.tfstate', WORKSPACES_FOLDER].some((name) => entries.includes(name))
  ) {
    throw new DoctorError(
      `${folder} holds no configuration and no state. Name a root module or a state file, or pass --recursive.`,
    );
  }
  return backend;
}
