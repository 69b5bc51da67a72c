// The only way to a write. Every check that protects a state is made here, whatever the command and the store.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { nextSerial, rewriteState } from '../state/rewrite';
import { type BegunBackup, beginBackup } from '../store/backups';
import { erroredStateOf, refuseErroredState } from '../store/errored-state';
import { describeLock } from '../store/lock-holder';
import { changedSinceRead, type LockedState, LockHeld, type StateWriter, type Store, Unwritten } from '../store/store';
import { DoctorError, describeError } from '../support/errors';
import { giveUpIfStopping, LeftUnfinished, letSignalsIn, uninterrupted } from '../support/interruption';
import { sentences } from '../support/words';
import { type ConsentOptions, requireConsent } from './consent';
import type { StoredState } from './stored-state';

export interface Write {
  readonly source: string;
  /** Where the state that was replaced is saved. */
  readonly backup: string;
  readonly serial: string;
}

export interface WriteOptions extends ConsentOptions {
  /** How long to wait for a held lock, in seconds. Default 0. */
  readonly lockTimeout?: number;
  /** Told of each write as soon as it is made. */
  readonly onWrite?: (write: Write) => void;
}

/** A store that may be written, as far as can be told before there is anything to write. */
export interface Destination {
  readonly store: Store;
  readonly root: string;
  readonly writer: StateWriter;
}

export interface Change {
  readonly before: StoredState;
  /** Only `parseState` makes a State, so this is known to parse. */
  readonly after: State;
  /** `after` was stored here once, so its flaws are not of our making. */
  readonly isEarlierVersion?: boolean;
  /** The backup of `before`, if it was begun while the change was worked out. */
  readonly begunBackup?: BegunBackup;
}

/** A local lock costs nothing to try, and a backend's costs a request. */
const RETRY_MILLISECONDS = { file: 100, backend: 1000 };

/** Throws if the state must not be written. Commands call it before they ask the user anything. */
export async function destinationFor(store: Store, root: string): Promise<Destination> {
  refuseErroredState(erroredStateOf(root, store), store.source);
  return { store, root, writer: await store.writer() };
}

export async function commit(destination: Destination, change: Change, options: WriteOptions): Promise<Write> {
  const { store } = destination;
  const checked = { ...change, after: checkedResult(store.source, change) };
  await requireConsent(store.source, await uninterrupted(async () => destination.writer.risk?.()), options);
  const deadline = Date.now() + (options.lockTimeout ?? 0) * 1000;
  for (;;) {
    await letSignalsIn();
    try {
      return await uninterrupted(() => underLock(destination, checked, options));
    } catch (error) {
      if (!(error instanceof LockHeld)) throw error;
      if (Date.now() >= deadline) {
        const next = 'Nothing was written. Wait, or pass --lock-timeout.';
        throw new Unwritten(`${store.source} ${describeLock(error.holder)}. ${next}`);
      }
    }
    await sleep(RETRY_MILLISECONDS[store.file ? 'file' : 'backend']);
  }
}

/** The state to write, with a serial above the stored one. */
function checkedResult(source: string, { before, after, isEarlierVersion }: Change): State {
  if (before.lineage !== undefined && before.lineage !== after.lineage) {
    throw new Unwritten(`the result has another lineage than ${source}. Nothing was written.`);
  }
  const flaw = after.flaws.at(-1);
  if (flaw && !isEarlierVersion && after.flaws.length > before.flawCount) {
    throw new Unwritten(`the result has an invalid "${flaw.field}", so ${source} was not written.`);
  }
  if (after.serial > before.serial) return after;
  return parseState(rewriteState(after, [], nextSerial(before.serial)), 'the result', after);
}

async function underLock(destination: Destination, change: Change, { onWrite }: WriteOptions): Promise<Write> {
  const locked = await destination.writer.lock();
  let write: Write;
  try {
    write = await replace(destination, locked, change, onWrite);
  } catch (error) {
    await locked.unlock().catch((stuck) => {
      throw new LeftUnfinished(sentences(!(error instanceof LockHeld) && describeError(error), describeError(stuck)));
    });
    throw error;
  }
  await locked.unlock().catch((stuck) => {
    throw new WrittenButLocked(write, describeError(stuck));
  });
  return write;
}

/** The write succeeded, and the lock could not be released. */
export class WrittenButLocked extends LeftUnfinished {
  constructor(
    readonly write: Write,
    cause: string,
  ) {
    super(`${write.source} was written, with its backup in ${write.backup}, but is still locked: ${cause}`);
  }
}

async function replace(
  { store, root, writer }: Destination,
  locked: LockedState,
  { before, after, begunBackup }: Change,
  onWrite: WriteOptions['onWrite'],
): Promise<Write> {
  const { source } = store;
  // The run whose lock we waited for may have left one.
  refuseErroredState(erroredStateOf(root, store), source);
  if (!(await locked.holds(before.bytes))) throw changedSinceRead(source);
  giveUpIfStopping();
  const backup = await (begunBackup ?? beginBackup(writer.backups, locked.storedBytes?.() ?? before.bytes)).finish(
    writer.digest(after.file),
  );
  try {
    await locked.write(after.file);
    const isReadBack = await locked.holds(after.file).catch((error) => {
      throw new DoctorError(`${source} was written, but could not be read back: ${describeError(error)}`);
    });
    if (!isReadBack) {
      throw new DoctorError(`${source} does not read back as it was written. Someone may have written to it since.`);
    }
  } catch (error) {
    if (!(error instanceof Unwritten)) {
      const next = `The state as it was is in ${backup}. \`tfdoctor restore\` puts it back, if you name the state as you did here.`;
      throw new LeftUnfinished(`${describeError(error)}\n${next}`);
    }
    rmSync(backup);
    throw error;
  }
  const write = { source, backup, serial: String(locked.storedSerial?.() ?? after.serial) };
  onWrite?.(write);
  return write;
}
