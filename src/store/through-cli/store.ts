import type { Environment } from '../../support/environment';
import { isObject, listAt, parseJson } from '../../support/json';
import type { Store, StoreOptions } from '../store';
import { type BackendAccess, refusal } from './access';

/** An empty state is always shorter than this. */
const EMPTY_STATE_BYTES = 400;

export function remoteStore(
  access: BackendAccess,
  workspace: string,
  options: StoreOptions & { readonly env: Environment },
): Store {
  const source = workspace === 'default' ? access.root : `${access.root} (${workspace})`;
  const read = (): Promise<Buffer | undefined> => pull(access, workspace);
  return {
    source,
    workspace,
    backend: { type: access.type, key: access.key },
    read,
    writer: async () => (await import('./writer')).remoteWriter({ access, workspace, source, read }, options),
  };
}

async function pull(access: BackendAccess, workspace: string): Promise<Buffer | undefined> {
  const pulled = await access.run(['state', 'pull'], workspace);
  if (!pulled.isOk) throw refusal(access, 'state pull', pulled);
  return stateIn(pulled.stdout);
}

/** The state in the output of `state pull`. */
export function stateIn(stdout: Buffer): Buffer | undefined {
  // Warnings go to standard output too, before the state.
  const start = stdout[0] === 0x7b ? 0 : stdout.indexOf('\n{') + 1;
  if (stdout[start] !== 0x7b) return undefined;
  // Terraform 1.15 prints some after it too. A state is one line, or ends with a brace on a line of its own.
  const end = stdout.indexOf(stdout[start + 1] === 0x0a ? '\n}\n' : '}\n', start);
  const bytes = stdout.subarray(start, end < 0 ? undefined : stdout.indexOf('\n', end + 1) + 1);
  // If nothing is stored, some backends return a made-up empty state.
  const small = bytes.length < EMPTY_STATE_BYTES ? parseJson(bytes.toString()) : undefined;
  return isObject(small) && !small.serial && !small.lineage && listAt(small.resources).length === 0 ? undefined : bytes;
}
