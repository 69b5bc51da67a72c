import type { Environment } from '../../support/environment';
import { isObject, listAt, parseJson } from '../../support/json';
import type { Store, StoreOptions } from '../store';
import { type BackendAccess, refusal } from './access';

/** Longer than any state that holds nothing. */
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
  const { stdout } = pulled;
  // Warnings go to standard output too, before the state.
  const start = stdout[0] === 0x7b ? 0 : stdout.indexOf('\n{') + 1;
  if (stdout[start] !== 0x7b) return undefined;
  const bytes = stdout.subarray(start);
  // With nothing stored, some backends make an empty state up.
  const small = bytes.length < EMPTY_STATE_BYTES ? parseJson(bytes.toString()) : undefined;
  return isObject(small) && !small.serial && !small.lineage && listAt(small.resources).length === 0 ? undefined : bytes;
}
