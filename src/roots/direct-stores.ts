import { ListingDenied, NotDirect } from '../store/direct/errors';
import { type DirectBackend, openDirect } from '../store/direct/open';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { selectedWorkspace } from '../terraform/root-layout';
import type { AccessOptions } from './access';
import { programOfRoot } from './choose-cli';
import { isEncrypted, type RootBackend } from './root-backend';
import { type OpenBackend, pickRemoteWorkspaces } from './workspaces';

/** A placeholder for the workspaces that could not be listed. */
const UNLISTED = '(unlisted)';

/** `whyNot` is a clause that says why the backend must be read through the CLI. */
export async function directStores(
  backend: RootBackend,
  options: AccessOptions,
): Promise<OpenBackend | { whyNot: string }> {
  const { root, type, settings, unknown, binary } = backend;
  if (unknown.length > 0) return { whyNot: `its setting "${unknown[0]}" cannot be evaluated from the files` };
  const isNamedInEnv = type === 'cloud' && options.workspace !== undefined;
  const env = isNamedInEnv ? { ...backend.env, TF_WORKSPACE: options.workspace } : backend.env;
  const program = programOfRoot(root, binary, isEncrypted(backend));
  const isUnit = backend.terragruntSettings !== undefined;
  const direct = await openDirect({
    type,
    settings,
    env,
    root,
    program,
    isUnit,
    run: options,
    backupDir: options.backupDir,
  });
  if ('whyNot' in direct) return direct;
  try {
    return { picked: pickRemoteWorkspaces(backend, await direct.workspaces(), options), storeOf: direct.store };
  } catch (error) {
    if (error instanceof NotDirect) return { whyNot: error.message };
    if (!(error instanceof ListingDenied)) throw error;
    return withoutListing(direct, options.workspace ?? selectedWorkspace(backend.workingFolder, env), error, options);
  }
}

/** The selected workspace can still be read by its name. The others are a gap, or a failure if all were asked for. */
function withoutListing(
  direct: DirectBackend,
  selected: string | undefined,
  denial: ListingDenied,
  { allWorkspaces, allowNewWorkspace }: AccessOptions,
): OpenBackend {
  const workspace = selected ?? 'default';
  const refuse = (advice: string): Promise<never> => Promise.reject(new DoctorError(`${denial.message}\n${advice}`));
  const store = direct.store(workspace);
  const notices = [denial.message];
  const read: Store['read'] = async () => {
    const bytes = await store.read();
    // A store learns its notices as it reads.
    notices.splice(1, notices.length, ...(store.notices ?? []));
    // Without a list of workspaces, a mistyped name would look like a workspace that was never applied.
    const isInDoubt = !bytes && workspace !== 'default' && !allowNewWorkspace;
    return isInDoubt ? refuse(`"${workspace}" has no state, and may not exist.`) : bytes;
  };
  const unlisted = (): Promise<never> => refuse('Let the role list them, or choose one with --workspace.');
  return {
    picked: allWorkspaces
      ? [workspace, UNLISTED].map((name) => ({ workspace: name, otherWorkspaces: [] }))
      : [{ workspace, otherWorkspaces: [UNLISTED] }],
    storeOf: (name) =>
      name === UNLISTED
        ? { source: store.source, backend: store.backend, read: unlisted, writer: unlisted }
        : { ...store, read, notices },
  };
}
