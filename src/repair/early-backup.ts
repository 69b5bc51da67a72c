import { type BegunBackup, beginBackup } from '../store/backups';
import type { Destination } from './commit';

/** From this size it pays to write the backup while the change is worked out. */
const LARGE_BYTES = 2e6;

/** Only a plain file is stored exactly as it was read, so only its backup can be begun before the lock is taken. */
export const beginBackupOfLargeFile = ({ store, writer }: Destination, bytes: Buffer): BegunBackup | undefined =>
  store.file !== undefined && !store.decrypt && bytes.length > LARGE_BYTES
    ? beginBackup(writer.backups, bytes)
    : undefined;
