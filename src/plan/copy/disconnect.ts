// Takes out of the private copy every block with which Terraform itself would reach something real.
import { join } from 'node:path';
import type { Source } from '../../evidence/configuration/sources';
import type { State } from '../../state/model';
import { groupBy } from '../../support/collections';
import { DoctorError } from '../../support/errors';
import { startsWith } from '../../support/json';
import type { InstalledModule } from '../modules';
import { applyEdits, erasure, type Item, outlineOf, type TextEdit } from '../outline';
import type { Overlay } from './overlay';
import { REMOTE_STATE, remoteStateOverride } from './remote-state';

/** An escape can spell any of these words. */
const MAY_CONNECT = /backend|cloud\b|encryption|state_store|import|provisioner|terraform_remote_state|\\[uU]/;
const STATE_SETTINGS = ['backend', 'cloud', 'encryption', 'state_store'];
const REMOTE_STATE_SETTINGS = ['backend', 'config', 'workspace'];
/** Any other is a plugin, which Terraform starts by itself even for a plan. */
const BUILT_IN_PROVISIONERS = ['file', 'local-exec', 'remote-exec'];

function connects({ path }: Item): boolean {
  const [type = '', second = '', , fourth = ''] = path;
  if (type === 'terraform') return STATE_SETTINGS.includes(second);
  if (type === 'data') return second === REMOTE_STATE && REMOTE_STATE_SETTINGS.includes(fourth);
  if (type === 'resource' || type === 'removed') {
    const [block, label, deeper] = path.slice(type === 'resource' ? 3 : 1);
    return block === 'provisioner' && label !== undefined && !deeper && !BUILT_IN_PROVISIONERS.includes(label);
  }
  return type === 'import';
}

/** An override file cannot supply a required argument, so this one stays, with another value. */
const isRemoteBackend = ({ path, valueStart }: Item): boolean =>
  path[0] === 'data' && path[3] === 'backend' && valueStart !== undefined;

const toLocalBackend = ({ valueStart = 0, end }: Item): TextEdit => ({ start: valueStart, end, text: '"local"' });

/** An override file cannot reach a data source inside a `check` block, so the whole block goes. */
const isCheckOfRemoteState = (item: Item, items: readonly Item[]): boolean =>
  item.path[0] === 'check' && items.some(({ path }) => path[0] === 'check' && path.includes(REMOTE_STATE));

/** An argument in a block named `_` counts as one of the block around it. */
const unescaped = (item: Item): Item =>
  item.path[3] === '_' && item.path.length > 4 ? { ...item, path: item.path.toSpliced(3, 1) } : item;

function outlineOrStop(source: Source, nameOf: (file: string) => string): Item[] {
  const items = source.failure ? undefined : outlineOf(source);
  if (items) return items.map(unescaped);
  const problem = source.failure ? `cannot be read: ${source.failure}` : 'has a syntax error';
  throw new DoctorError(`${nameOf(source.file)} ${problem}, so it cannot be cut off from its backends.`);
}

/**
 * Returns what the `import` blocks pointed at. Without its block, an object that is still to be imported is planned as
 * a new one, and so hides nothing that depends on it.
 */
export function disconnect(
  overlay: Overlay,
  modules: readonly InstalledModule[],
  state: State,
  nameOf: (file: string) => string,
): string[] {
  const imported: string[] = [];
  for (const [folder, callers] of groupBy(modules, ({ folder }) => folder)) {
    // By the name of each `terraform_remote_state`, the expressions that say which state it reads.
    const remoteStates = new Map<string, Record<string, string>>();
    for (const { source, problem } of callers[0].files) {
      // A module that a faulty file calls would be planned without having been looked at.
      const mayHideModule = problem && source.text.includes('module');
      if (!source.failure && !mayHideModule && !MAY_CONNECT.test(source.text)) continue;
      const items = outlineOrStop(source, nameOf);
      const erased = items.filter((item) => connects(item) || isCheckOfRemoteState(item, items));
      for (const { path, valueStart, end } of erased) {
        const value = source.text.slice(valueStart, end);
        const [type, , name = '', setting = ''] = path;
        if (startsWith(path, ['import', 'to'])) imported.push(value.replace(/^"|"$|\[.*\]/g, ''));
        if (type === 'data' && path.length === 4)
          remoteStates.set(name, { ...remoteStates.get(name), [setting]: value });
      }
      const edits = erased.map((item) => (isRemoteBackend(item) ? toLocalBackend(item) : erasure(item, source)));
      if (edits.length > 0) overlay.write(source.file, applyEdits(source.text, edits));
    }
    const addresses = callers.map(({ address }) => address);
    const blocks = [...remoteStates].map(([name, settings]) =>
      remoteStateOverride(overlay, state, addresses, name, settings),
    );
    if (blocks.length > 0) overlay.write(join(folder, 'tfdoctor_remote_state_override.tf'), blocks.join('\n'));
  }
  return imported;
}
