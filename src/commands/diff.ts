import { compareStates, type StateChange } from '../repair/changes';
import { findVersion, VERSION_PREFIX } from '../repair/history';
import { isDirectory } from '../roots/find-roots';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { type OneStateOptions, withOneState } from './one-state';

export interface DiffOptions extends OneStateOptions {
  /** A state file, a root module's directory, `-` for `input`, or `version:ID` from the history of `target`. */
  readonly old: string;
  /** The same forms as `old`. The default is `target`. */
  readonly new?: string;
  /** The state whose versions and backups are named. Default: the side that is a root, or the current directory. */
  readonly target?: string;
  /** Called with the size of the old state, after it is read and before it is compared. */
  readonly onRead?: (byteCount: number) => void;
}

export interface ComparedState {
  readonly source: string;
  readonly lineage: string;
  readonly serial: string;
}

export interface StateDiff {
  readonly old: ComparedState;
  readonly new: ComparedState;
  /** Empty if the two states are the same. */
  readonly changes: readonly StateChange[];
}

interface Side {
  readonly source: string;
  readonly bytes: Buffer;
}

/** Compares two states by address and attribute. Never writes. */
export async function diff(options: DiffOptions): Promise<StateDiff> {
  const names = [options.old, options.new ?? options.target ?? '.'] as const;
  if (names.every((name) => name === '-')) throw new DoctorError('only one of the states can be standard input.');
  const owner = options.target ?? names.findLast(isDirectory);
  const needsOwner = owner !== undefined || names.some((name) => name.startsWith(VERSION_PREFIX));
  const readBoth = async (store?: Store): Promise<[Side, Side]> => [
    await readSide(names[0], store, { ...options, target: owner }),
    await readSide(names[1], store, { ...options, target: owner }),
  ];
  const [older, newer] = needsOwner
    ? await withOneState({ ...options, target: owner }, ({ store }) => readBoth(store))
    : await readBoth();
  options.onRead?.(older.bytes.length);
  const from = parseState(older.bytes, older.source);
  const to = parseState(newer.bytes, newer.source, from);
  return { old: describe(older.source, from), new: describe(newer.source, to), changes: compareStates(from, to) };
}

/** `owner` is the store of `options.target`. It knows its versions, and can decrypt its backups. */
async function readSide(name: string, owner: Store | undefined, options: OneStateOptions): Promise<Side> {
  if (owner && name === options.target) return readStore(owner);
  if (owner && name !== '-' && !isDirectory(name)) {
    return { source: name, bytes: await (await findVersion(owner, name)).read() };
  }
  const workspace = owner && name === '-' ? undefined : options.workspace;
  return withOneState({ ...options, target: name, workspace }, ({ store }) => readStore(store));
}

async function readStore(store: Store): Promise<Side> {
  const bytes = await store.read();
  if (!bytes) throw new DoctorError(`${store.source} has no state yet, so there is nothing to compare.`);
  return { source: store.source, bytes };
}

const describe = (source: string, { lineage, serial }: State): ComparedState => ({
  source,
  lineage,
  serial: String(serial),
});
