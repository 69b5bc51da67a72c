// Chooses the earlier version that a restore takes.
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { isDamaged, WRITE_MARKER } from '../state/refusals';
import { type Address, instancesAt, objectName } from '../state/selection';
import type { StateWriter, Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { count, sentences } from '../support/words';
import {
  type EarlierVersion,
  findVersion,
  historyOfStore,
  type LoadedVersion,
  loadVersions,
  ownBackups,
  savedIn,
} from './history';
import { lastRestored } from './last-restored';
import type { StoredState } from './stored-state';

/** This is an error if one state was named. Among many states, it only means that this one is skipped. */
export class NothingToRestore extends DoctorError {}

export interface RestoreSource extends LoadedVersion {
  /** The state is half written, and this is the backup that was made just before. */
  readonly endsTornWrite?: boolean;
}

export interface Situation {
  readonly store: Store;
  readonly writer: StateWriter;
  readonly stored: StoredState;
  /** Undefined if the state does not load. */
  readonly current: State | undefined;
}

export async function chooseSource(
  { store, writer, stored, current }: Situation,
  name: string | undefined,
  address: Address | undefined,
): Promise<RestoreSource> {
  if (name !== undefined) return load(await findVersion(store, name));
  const backups = await ownBackups(writer);
  if (stored.bytes[0] === WRITE_MARKER && backups[0]) {
    return { ...(await load(savedIn(backups[0].file, store))), endsTornWrite: true };
  }
  if (!current && isDamaged(stored.bytes)) {
    const otherwise = `${store.source} is damaged, and no earlier version loads.`;
    return lastRestored(store, writer, await newest(store, stored.lineage, () => true, otherwise));
  }
  const lastRepair = backups.find(({ origin }) => origin === 'repair');
  const beforeRepair = lastRepair && (() => load(savedIn(lastRepair.file, store)));
  if (current && address) return sourceOfPart(store, current, address, beforeRepair);
  if (beforeRepair) return beforeRepair();
  const { length } = (await historyOfStore(store)).versions;
  throw new NothingToRestore(
    sentences(
      `there is no repair of ${store.source} to undo: the directory "${writer.backups.folder}" holds no backup of one.`,
      length > 0 && `\`tfdoctor restore --list\` shows ${count(length, 'earlier version')}.`,
      'To restore another file, name it with --backup.',
    ),
  );
}

/** An instance that is gone comes from the newest version that has it, since the last repair may be long ago. */
async function sourceOfPart(
  store: Store,
  current: State,
  address: Address,
  beforeRepair: (() => Promise<LoadedVersion>) | undefined,
): Promise<LoadedVersion> {
  const held = new Set(instancesAt(current, address).map(objectName));
  const holdsMore = (state: State): boolean => instancesAt(state, address).some((one) => !held.has(objectName(one)));
  const saved = held.size > 0 ? await beforeRepair?.() : undefined;
  if (saved && !holdsMore(saved.state)) return saved;
  const otherwise =
    held.size > 0
      ? `there is no repair of ${store.source} to undo, and no earlier version holds more of ${address.text}.`
      : `no earlier version of ${store.source} holds ${address.text}.`;
  return newest(store, current.lineage, holdsMore, otherwise, NothingToRestore);
}

const load = async ({ name, read }: EarlierVersion): Promise<LoadedVersion> => ({
  name,
  state: parseState(await read(), name),
});

async function newest(
  store: Store,
  lineage: string | undefined,
  isWanted: (state: State) => boolean,
  otherwise: string,
  Absence = DoctorError,
): Promise<LoadedVersion> {
  const history = await historyOfStore(store);
  // What could not be listed may be newer than all the rest.
  if (history.problems.length > 0) {
    throw new DoctorError(
      sentences(...history.problems, 'So the newest version is not known. Name one with --backup.'),
    );
  }
  for await (const version of loadVersions(history, lineage)) if (isWanted(version.state)) return version;
  throw new Absence(`${otherwise} If you have a copy elsewhere, name it with --backup.`);
}
