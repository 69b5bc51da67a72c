import { type ContentChanges, compareContent, contentDigest } from '../state/content';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { WRITE_MARKER } from '../state/refusals';
import { nextSerial, rewriteState } from '../state/rewrite';
import { allBackups, describeBackup, isReplacedBy } from '../store/backups';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { readBytes } from '../support/text';
import { listOf } from '../support/words';
import { commit, destinationFor, type WriteOptions } from './commit';
import { asStored, damagedState } from './stored-state';

export interface RestoreChoice {
  /** Default: the newest. */
  readonly backup?: string;
  /** Go ahead although the state has changed since that backup's repair. */
  readonly force?: boolean;
}

export interface Restoration extends Pick<Store, 'source' | 'workspace' | 'backend'> {
  readonly backup: string;
  readonly lineage: string;
  /** The serial that the restored state is given. */
  readonly serial: string;
  /** Writes. Returns where the replaced state was saved, or undefined if it already was the backup's. */
  apply(options: WriteOptions): Promise<string | undefined>;
}

export async function planRestore(store: Store, root: string, choice: RestoreChoice): Promise<Restoration> {
  const { source, workspace, backend } = store;
  const bytes = await store.read();
  if (!bytes) throw new DoctorError(`${source} has no state to replace. Copy or push the backup there yourself.`);
  const destination = await destinationFor(store, root);
  const { writer } = destination;
  const backup = choice.backup ? describeBackup(choice.backup) : (await allBackups(writer))[0];
  if (!backup)
    throw new DoctorError(`there is no backup of ${source} in ${writer.backups.folder}. Name one with --backup.`);
  const kept = readBytes(backup.file);
  const saved = parseState((await store.decrypt?.(kept)) ?? kept, backup.file);
  const current = parseIfPossible(bytes);

  const stored = current ? asStored(current) : damagedState(bytes);
  const { lineage = saved.lineage } = stored;
  if (lineage !== saved.lineage) {
    throw new DoctorError(`${backup.file} has another lineage than ${source}: it is the backup of a different state.`);
  }
  const isTorn = bytes[0] === WRITE_MARKER && !choice.backup;
  // The serial in a torn file may be that of the write that never finished.
  const storedSerial = isTorn ? 0n : stored.serial;
  const serial = nextSerial(storedSerial > saved.serial ? storedSerial : saved.serial);
  const restoration = { source, workspace, backend, backup: backup.file, lineage, serial: String(serial) };
  if (current && rewriteState(saved, [], current.serial).equals(rewriteState(current, [], current.serial))) {
    return { ...restoration, serial: String(current.serial), apply: async () => undefined };
  }
  if (!choice.force && !isTorn && !(current && isReplacedBy(backup, writer.digest(bytes), contentDigest(current)))) {
    const loss = current
      ? describeLoss(compareContent(saved, current))
      : 'It does not load, so what would be lost is not known.';
    throw new DoctorError(`${source} has changed since ${backup.file} was made. ${loss} Pass --force to go ahead.`);
  }
  const after = parseState(rewriteState(saved, [], serial), backup.file, saved);
  const change = { before: { ...stored, serial: storedSerial }, after, isEarlierVersion: true };
  return { ...restoration, apply: async (options) => (await commit(destination, change, options)).backup };
}

function parseIfPossible(bytes: Buffer): State | undefined {
  try {
    return parseState(bytes, '');
  } catch (error) {
    if (error instanceof DoctorError) return undefined;
    throw error;
  }
}

function describeLoss({ added, removed, changed }: ContentChanges): string {
  const losses = [
    added.length > 0 && `forget ${listOf(added, 10)}`,
    changed.length > 0 && `take ${listOf(changed, 10)} back to older values`,
    removed.length > 0 && `bring back ${listOf(removed, 10)}`,
  ].filter(Boolean);
  return `Restoring would ${losses.join('; ') || 'change no attribute or output'}.`;
}
