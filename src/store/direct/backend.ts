// What a backend implements to be reached directly. store.ts adapts it to a Store, once for all of them.
import type { Environment } from '../../support/environment';
import type { LockHolder } from '../lock-holder';
import type { StoredVersion } from '../store';
import type { HttpClient, HttpOptions } from './http-client';
import type { LockInfo } from './lock-info';
import type { Settings } from './settings';

export type Program = 'terraform' | 'tofu';

export interface BackendContext {
  readonly type: string;
  readonly settings: Settings;
  /** Never read `process.env` in its place. */
  readonly env: Environment;
  /** Relative paths in settings start here. */
  readonly root: string;
  /** Whose behaviour to follow where the two differ. */
  readonly program: Program;
  /** Roots that ask with equal options share one client, and so its connections. */
  http(options?: HttpOptions): HttpClient;
  /**
   * Makes a value once for all the roots of a run that have the same environment and the same `key`, which must be
   * JSON. A promise that fails is kept too, so a sign-in that fails is tried once.
   */
  once<T>(key: readonly unknown[], make: () => T): T;
}

/** Throws `NotDirect` if the root must be read through the CLI. Changes nothing in the storage. */
export type Connect = (context: BackendContext) => Promise<Backend>;

export interface Backend {
  /** The workspaces that exist. A listing that is denied must throw. */
  workspaces(): Promise<string[]>;
  /** Makes no request. */
  state(workspace: string): RemoteState;
}

/** A backend adds what its write needs, such as an ETag or the object's metadata. */
export interface Reading {
  readonly bytes: Buffer;
  /** What a report should say about the storage, in whole sentences. */
  readonly notice?: string;
}

export interface Lock {
  /** What `force-unlock` takes to clear it. */
  readonly id: string;
  /** Must leave alone a lock that has become someone else's. */
  release(): Promise<void>;
}

export interface RemoteState<R extends Reading = Reading, L extends Lock = Lock> {
  /**
   * All that tells this state from any other: server, container and full name. It names the backup folder, and only
   * its hash is ever shown. It must not change when a credential does.
   */
  readonly identity: readonly string[];
  /** Set if the name has a part that the backend's key leaves out, such as the query of an address. */
  readonly sharesKey?: boolean;
  /** Whether `write` has the storage refuse it if the state is no longer the one that was read. */
  readonly hasPrecondition: boolean;
  /**
   * For storage that may only seem to have a lock or a precondition. Gives a clause if neither can be relied on. It may
   * write beside the state to find out.
   */
  whyUnguarded?(): Promise<string | undefined>;
  /** Undefined if nothing is stored. */
  read(): Promise<R | undefined>;
  /** Absent if no lock is configured. Tries once, and throws `LockHeld` if someone else has the lock. */
  lock?(info: LockInfo): Promise<L>;
  /**
   * `replaced` was read under `lock`. Throws `PreconditionFailed` if the state has changed since, and `Unwritten` for
   * any other refusal after which it is sure that nothing changed.
   */
  write(bytes: Buffer, replaced: R, lock: L | undefined): Promise<void>;
  /** Like `write`, where the state has been deleted. Throws `PreconditionFailed` if there is one again. */
  create?(bytes: Buffer, lock: L | undefined): Promise<void>;
  /** Newest first, without the current one. */
  earlierVersions?(): Promise<StoredVersion[]>;
  heldLock?(): Promise<LockHolder | undefined>;
  runsRemotely?(): Promise<boolean>;
}
