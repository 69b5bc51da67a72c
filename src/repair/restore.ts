// Works out a restore in memory, and makes sure that nothing is lost without consent.
import { valuesDigest } from '../state/content';
import { graft } from '../state/graft';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { isDamaged, isEncrypted } from '../state/refusals';
import { nextSerial, rewriteState } from '../state/rewrite';
import { type Address, objectName, parseAddress } from '../state/selection';
import { NOTHING } from '../state/splice';
import { describeBackup, isReplacedBy } from '../store/backups';
import { type Store, Unwritten } from '../store/store';
import { DoesNotDecrypt } from '../store/through-cli/encrypted';
import { DoctorError } from '../support/errors';
import { listOf, sentences } from '../support/words';
import { compareStates, type StateChange } from './changes';
import { commit, destinationFor, type Write, type WriteOptions } from './commit';
import { type LoadedVersion, placeForRestores } from './history';
import { describeMoved, instancesToBringBack } from './restore-address';
import { chooseSource, NothingToRestore, type RestoreSource, type Situation } from './restore-source';
import { asStored, damagedState } from './stored-state';

export interface RestoreChoice {
  /** A file, or `version:ID`. Default: the backup of the last repair, or for a damaged state the newest that loads. */
  readonly backup?: string;
  /** Bring back only this instance, resource or module. */
  readonly address?: string;
  /** Restore even if that overwrites later changes. */
  readonly force?: boolean;
  /** Like `force`, but only for a damaged state. */
  readonly replaceDamaged?: boolean;
}

export interface Restoration extends Pick<Store, 'source' | 'workspace' | 'backend'> {
  readonly backup: string;
  readonly lineage: string;
  /** The serial that the restored state is given. */
  readonly serial: string;
  /** What the write does to the state. Undefined if the state does not load, so that this is not known. */
  readonly changes: readonly StateChange[] | undefined;
  /** What `force` has overruled, in whole sentences. */
  readonly objection?: string;
  /** There is nothing to write. */
  readonly isAlreadyRestored: boolean;
  /** Writes. Returns undefined if there was nothing to write. */
  apply(options?: WriteOptions): Promise<Write | undefined>;
}

interface Result {
  /** Undefined if the state already is as it should be. */
  readonly after?: State;
  readonly changes: readonly StateChange[] | undefined;
  /** Whole sentences on why the write needs `force`. */
  readonly objection?: string;
}

export async function planRestore(store: Store, root: string, choice: RestoreChoice): Promise<Restoration> {
  const { source, workspace, backend } = store;
  const address = choice.address === undefined ? undefined : parseAddress(choice.address);
  const bytes = await readForRestore(store).catch((error) => {
    if (error instanceof DoesNotDecrypt && !address) return error.stored;
    throw error;
  });
  // A store that cannot encrypt would leave the state in clear, and part of a state cannot be put into a damaged one.
  const current =
    address || (isEncrypted(bytes) && !store.decrypt) ? parseState(bytes, source) : parseIfPossible(bytes);
  const destination = await destinationFor(store, root);
  const { writer } = destination;
  const situation = { store, writer, current, stored: current ? asStored(current) : damagedState(bytes) };
  const saved = await chooseSource(situation, choice.backup, address);
  const { lineage = saved.state.lineage } = situation.stored;
  if (lineage !== saved.state.lineage) {
    throw new DoctorError(`${saved.name} has another lineage than ${source}: it is the backup of a different state.`);
  }
  // The serial in a torn file may be that of the write that never finished.
  const before = saved.endsTornWrite ? { ...situation.stored, serial: 0n } : situation.stored;
  const { after, changes, objection } =
    address && current ? partOf(situation, current, saved, address) : wholeOf({ ...situation, stored: before }, saved);
  const isForced = choice.force || (choice.replaceDamaged && !current && isDamaged(bytes));
  if (objection && !isForced) throw new DoctorError(`${objection} Pass --force to go ahead.`);

  const savingAside = { ...destination, writer: { ...writer, backups: placeForRestores(writer.backups) } };
  return {
    ...{ source, workspace, backend, backup: saved.name, lineage, changes, objection },
    serial: String((after ?? before).serial),
    isAlreadyRestored: !after,
    async apply(options = {}) {
      try {
        return after && (await commit(savingAside, { before, after, isEarlierVersion: true }, options));
      } catch (error) {
        if (bytes.length > 0 || store.file || !(error instanceof Unwritten)) throw error;
        throw new Unwritten(`${error.message} If the state was deleted, undo that with the backend's own tools.`);
      }
    },
  };
}

async function readForRestore(store: Store): Promise<Buffer> {
  const bytes = await store.read();
  if (bytes) return bytes;
  // A backend gives an empty object as "no state". If it has earlier versions, it was emptied or deleted.
  if ((await store.earlierVersions?.())?.length) return NOTHING;
  const next = `\`tfdoctor restore --list\` shows its backups. ${store.file ? 'Copy' : 'Push'} one there yourself.`;
  throw new NothingToRestore(`${store.source} has no state to replace. ${next}`);
}

function parseIfPossible(bytes: Buffer): State | undefined {
  try {
    return parseState(bytes, '');
  } catch (error) {
    if (error instanceof DoctorError) return undefined;
    throw error;
  }
}

function wholeOf(situation: Situation, saved: RestoreSource): Result {
  const { store, stored, current } = situation;
  const { name, state } = saved;
  if (current && rewriteState(state, [], current.serial).equals(rewriteState(current, [], current.serial))) {
    return { changes: [] };
  }
  const serial = nextSerial((stored.serial > state.serial ? stored : state).serial);
  const after = parseState(rewriteState(state, [], serial), name, state);
  if (!current) {
    const trouble = stored.bytes.length > 0 ? 'does not load' : 'is empty or was deleted';
    const objection = `${store.source} ${trouble}, so what would be lost is not known. It can be replaced with ${name}, at serial ${state.serial}.`;
    return { after, changes: undefined, objection: saved.endsTornWrite ? undefined : objection };
  }
  const changes = compareStates(current, after);
  if (isUntouchedSince(situation, current, name, changes)) return { after, changes };
  return { after, changes, objection: describeLoss(store.source, name, changes) };
}

function partOf(situation: Situation, current: State, saved: LoadedVersion, address: Address): Result {
  const grafts = instancesToBringBack(current, saved, address);
  if (grafts.length === 0) return { changes: [] };
  const after = parseState(graft(current, grafts, nextSerial(current.serial)), 'the result', current);
  const changes = compareStates(current, after);
  const overwrites = changes.some(({ change }) => change === 'changed');
  const objection = sentences(
    overwrites &&
      !isUntouchedSince(situation, current, saved.name, changes) &&
      describeLoss(situation.store.source, saved.name, changes),
    describeMoved(current, saved.state, grafts),
  );
  return { after, changes, objection: objection || undefined };
}

/** Whether the state is still what we wrote when we made that backup. */
function isUntouchedSince({ writer }: Situation, current: State, name: string, changes: StateChange[]): boolean {
  const backup = describeBackup(name);
  if (!backup.resultDigest) return false;
  if (isReplacedBy(backup, writer.digest(current.file))) return true;
  // The digest of version 0.1 leaves taint out. Its repairs never changed that, so the backup itself shows it.
  return isReplacedBy(backup, valuesDigest(current)) && !changes.some(({ fields }) => fields.includes('status'));
}

function describeLoss(source: string, name: string, changes: readonly StateChange[]): string {
  const names = (kind: StateChange['change']): string =>
    listOf(changes.filter(({ change }) => change === kind).map(objectName), 10);
  const losses = [
    names('removed') && `forget ${names('removed')}`,
    names('changed') && `take ${names('changed')} back to older values`,
    names('added') && `bring back ${names('added')}`,
  ].filter(Boolean);
  return `${source} has changed since ${name} was made. Restoring would ${losses.join('; ') || 'change no attribute or output'}.`;
}
