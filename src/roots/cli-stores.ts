import { listWorkspaces } from '../store/through-cli/access';
import { remoteStore } from '../store/through-cli/store';
import { DoctorError } from '../support/errors';
import { privateFolder } from '../support/private-folder';
import { selectedWorkspace } from '../terraform/root-layout';
import type { AccessOptions } from './access';
import { cliAccess } from './cli-access';
import { gapsIn } from './pull-gaps';
import type { RootBackend } from './root-backend';
import { type OpenBackend, pickRemoteWorkspaces } from './workspaces';

/** On the others, `init` may create an empty state, a workspace, a table or a Secret. */
const INIT_ONLY_READS = ['s3', 'http'];

/** These list "default" even if it has no state, and store an empty one when it is pulled. */
const PULL_MAY_CREATE = ['azurerm', 'etcdv3', 'gcs', 'kubernetes'];

/** `why` is a clause that says why the backend is not reached directly. */
export async function cliStores(backend: RootBackend, why: string, options: AccessOptions): Promise<OpenBackend> {
  const { root, type, earlier } = backend;
  if (!earlier && !options.init && !INIT_ONLY_READS.includes(type)) {
    throw new DoctorError(
      `${root} must be read through Terraform or OpenTofu, because ${why}. That takes an \`init\`, which may create ` +
        'an empty state there. Pass --init to allow it, with --backend-config if the backend needs it.',
    );
  }
  // The user's own `init` made a state only for the workspace of that moment, which TF_WORKSPACE may have given.
  const named = [selectedWorkspace(backend.workingFolder, backend.env), options.workspace];
  const mayCreateDefault =
    earlier && named.some((name) => name && name !== 'default') && PULL_MAY_CREATE.includes(type);
  const { path: folder, remove } = privateFolder();
  try {
    const access = await cliAccess(backend, folder, options.workspace);
    const notice =
      `${root} was read with \`${access.name} state pull\`, because ${why}. ` +
      `Whatever ${access.name} does not understand in a state is left out, and was not examined.`;
    return {
      picked: pickRemoteWorkspaces(backend, await listWorkspaces(access), options),
      storeOf(workspace) {
        const store = remoteStore(access, workspace, options);
        const gaps: string[] = [];
        async function read(): Promise<Buffer | undefined> {
          if (workspace === 'default' && mayCreateDefault) {
            throw new DoctorError(
              `${root}: reading the workspace "default" through ${access.name} may create an empty state there. ` +
                'Pass --init to allow it, or choose another with --workspace.',
            );
          }
          const bytes = await store.read();
          gaps.splice(0, 1, ...(bytes ? gapsIn(bytes, access, root) : []));
          return bytes;
        }
        return { ...store, read, gaps, notices: [notice] };
      },
      close: remove,
    };
  } catch (error) {
    remove();
    throw error instanceof DoctorError && !why.includes(`${type} backend`)
      ? new DoctorError(`${error.message}\nIt is not read directly, because ${why}.`)
      : error;
  }
}
