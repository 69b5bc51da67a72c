import type { BackupPlace } from './backups';

/** Where one state is kept. */
export interface Store {
  /** Names the state in reports and errors. */
  readonly source: string;
  /** Set if the state is a plain file. */
  readonly file?: string;
  readonly workspace?: string;
  readonly backend?: { readonly type: string; readonly key: string };
  /** The root's workspaces that this run leaves out. */
  readonly otherWorkspaces?: readonly string[];
  /** Undefined if the root has never been applied. */
  read(): Promise<Buffer | undefined>;
  /** Throws if the state must not be written, and does so before anyone is asked about patches. */
  writer(): Promise<StateWriter>;
}

export interface StateWriter {
  readonly backups: BackupPlace;
  /** Equal for two readings of the same stored state. */
  digest(bytes: Buffer): string;
  /** Starts on the backup for a `write` that is likely to come. Returns what undoes that if none does. */
  anticipate?(before: Buffer): () => void;
  /** Backs `before` up and stores `after`, unless the state is no longer `before`. Returns the backup's path. */
  write(before: Buffer, after: Buffer): Promise<string>;
}

export interface StoreOptions {
  /** How long to wait for a held lock, in seconds. Default 0. */
  readonly lockTimeout?: number;
  /** Where backups go. Default: beside a local file, and the user's state directory for a remote one. */
  readonly backupDir?: string;
}
