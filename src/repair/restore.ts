import { type ContentChanges, compareContent } from '../state/content';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { WRITE_MARKER } from '../state/refusals';
import { rewriteState } from '../state/rewrite';
import { describeBackup, isReplacedBy, listBackups } from '../store/backups';
import type { Store } from '../store/store';
import { DoctorError } from '../support/errors';
import { readBytes } from '../support/text';
import { listOf } from '../support/words';
import { nextSerial } from './repair';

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
  apply(): Promise<string | undefined>;
}

export async function planRestore(store: Store, choice: RestoreChoice): Promise<Restoration> {
  const { source, workspace, backend } = store;
  const bytes = await store.read();
  if (!bytes) throw new DoctorError(`${source} has no state to replace. Copy or push the backup there yourself.`);
  const writer = await store.writer();
  const backup = choice.backup ? describeBackup(choice.backup) : listBackups(writer.backups)[0];
  if (!backup)
    throw new DoctorError(`there is no backup of ${source} in ${writer.backups.folder}. Name one with --backup.`);
  const saved = parseState(readBytes(backup.file), backup.file);
  const current = parseIfPossible(bytes);

  // A state that does not parse may still show whose it is, and how far it had come.
  const head = bytes.toString('latin1', 0, 1000);
  const lineage = current?.lineage ?? /"lineage": ?"([\da-f-]{36})"/.exec(head)?.[1] ?? saved.lineage;
  if (lineage !== saved.lineage) {
    throw new DoctorError(`${backup.file} has another lineage than ${source}: it is the backup of a different state.`);
  }
  const isTorn = bytes[0] === WRITE_MARKER && !choice.backup;
  const storedSerial = current?.serial ?? BigInt((!isTorn && /"serial": ?(\d+)/.exec(head)?.[1]) || 0);
  const serial = nextSerial(storedSerial > saved.serial ? storedSerial : saved.serial);
  const restoration = { source, workspace, backend, backup: backup.file, lineage, serial: String(serial) };
  if (current && rewriteState(saved, [], current.serial).equals(rewriteState(current, [], current.serial))) {
    return { ...restoration, serial: String(current.serial), apply: async () => undefined };
  }
  if (!choice.force && !isTorn && !(current && isReplacedBy(backup, writer.digest(bytes)))) {
    const loss = current
      ? describeLoss(compareContent(saved, current))
      : 'It does not load, so what would be lost is not known.';
    throw new DoctorError(`${source} has changed since ${backup.file} was made. ${loss} Pass --force to go ahead.`);
  }
  return { ...restoration, apply: () => writer.write(bytes, rewriteState(saved, [], serial)) };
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
