import { listWorkspaces } from '../store/through-cli/access';
import { remoteStore } from '../store/through-cli/store';
import { DoctorError } from '../support/errors';
import { privateFolder } from '../support/private-folder';
import type { AccessOptions } from './access';
import { cliAccess } from './cli-access';
import type { RootBackend } from './root-backend';
import { type OpenBackend, pickRemoteWorkspaces } from './workspaces';

/** On the others, `init` may create an empty state, a workspace, a table or a Secret. */
const INIT_ONLY_READS = ['s3', 'http'];

/** `why` is a clause that says why the backend is not reached directly. */
export async function cliStores(backend: RootBackend, why: string, options: AccessOptions): Promise<OpenBackend> {
  const { root, type, earlier } = backend;
  if (!earlier && !options.init && !options.backendConfig?.length && !INIT_ONLY_READS.includes(type)) {
    throw new DoctorError(
      `${root} must be read through Terraform or OpenTofu, because ${why}. That takes an \`init\`, which may create ` +
        'an empty state there. Pass --init, with --backend-config if the backend needs it.',
    );
  }
  const { path: folder, remove } = privateFolder();
  try {
    const access = await cliAccess(backend, folder, options.workspace);
    const notice =
      `${root} was read with \`${access.name} state pull\`, because ${why}. ` +
      `Whatever ${access.name} does not understand in a state is left out, and was not examined.`;
    return {
      picked: pickRemoteWorkspaces(backend, await listWorkspaces(access), options),
      storeOf: (workspace) => ({ ...remoteStore(access, workspace, options), notices: [notice] }),
      close: remove,
    };
  } catch (error) {
    remove();
    throw error instanceof DoctorError && !why.includes(`${type} backend`)
      ? new DoctorError(`${error.message}\nIt is not read directly, because ${why}.`)
      : error;
  }
}
