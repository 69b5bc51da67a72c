import { DoctorError } from '../support/errors';
import type { BackupSources } from './backups';
import type { LockHolder } from './lock-holder';

/** Where one state is kept. A store only moves bytes and takes its lock; repair/commit.ts makes every check. */
export interface Store {
  /** Names the state in reports and errors. */
  readonly source: string;
  /** Set if the state is a plain file. */
  readonly file?: string;
  /** The copies of a Terragrunt unit in its cache. A failed save leaves its errored.tfstate in one of them. */
  readonly cacheFolders?: readonly string[];
  readonly workspace?: string;
  readonly backend?: { readonly type: string; readonly key: string };
  /** The root's workspaces that this run leaves out. */
  readonly otherWorkspaces?: readonly string[];
  /** What a report should say about how the state was reached. */
  readonly notices?: readonly string[];
  /** A clause for each part of the state that `read` may have left out. */
  readonly gaps?: readonly string[];
  /** Undefined if the root has never been applied. */
  read(): Promise<Buffer | undefined>;
  /** Set where states are stored encrypted. Decrypts what was stored once, such as a backup. */
  decrypt?(stored: Buffer): Promise<Buffer>;
  /** Throws if the state must not be written, and does so before anyone is asked about patches. */
  writer(): Promise<StateWriter>;
  /** The versions that the storage itself keeps, newest first and without the current one. */
  earlierVersions?(): Promise<StoredVersion[]>;
  /** Who holds the lock now. Takes no lock and changes nothing. */
  heldLock?(): Promise<LockHolder | undefined>;
  /** Set for HCP Terraform. Whether its plans run there or on an agent, and not on this machine. */
  runsRemotely?(): Promise<boolean>;
}

export interface StoredVersion {
  /** The storage's own name for it. */
  readonly id: string;
  /** ISO 8601. */
  readonly time?: string;
  read(): Promise<Buffer>;
}

export interface StateWriter extends BackupSources {
  /**
   * What a write could lose, in whole sentences. If there is a risk, the write needs the user's consent. Ask only just
   * before a write, because it may test the storage.
   */
  risk?(): Promise<string | undefined>;
  /** Equal for two readings of the same stored state. */
  digest(bytes: Buffer): string;
  /** Tries once. Throws `LockHeld` if someone else has the lock. */
  lock(): Promise<LockedState>;
}

export interface LockedState {
  /** Reads the state again, and says whether it is still `bytes`. */
  holds(bytes: Buffer): Promise<boolean>;
  /** What `holds` last read, as it is stored, if that is not what the store's `read` gives. It is the backup. */
  storedBytes?(): Buffer;
  /** Replaces what `holds` last read. Throws `Unwritten` if it is sure that nothing changed. */
  write(bytes: Buffer): Promise<void>;
  /** The serial that `write` left, where Terraform or OpenTofu does the writing and so chooses it. */
  storedSerial?(): bigint;
  /** If this fails, its error says how to clear the lock. */
  unlock(): Promise<void>;
}

/** A write that was refused, or never made. */
export class Unwritten extends DoctorError {}

export class LockHeld extends Unwritten {
  constructor(readonly holder: LockHolder) {
    super('the state is locked');
  }
}

export const changedSinceRead = (source: string): Unwritten =>
  new Unwritten(`${source} has changed since it was read. Nothing was written; run again.`);

export interface StoreOptions {
  /** Where backups go. Default: beside a local file, and the user's state directory for a remote one. */
  readonly backupDir?: string;
  /** How long to wait for a held lock, in seconds. Default 0. */
  readonly lockTimeout?: number;
}
