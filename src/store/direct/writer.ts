import { join } from 'node:path';
import { type Environment, userFolder } from '../../support/environment';
import { DoctorError, describeError } from '../../support/errors';
import { sha256 } from '../../support/hash';
import { shellWord } from '../../support/quote';
import { changedSinceRead, type LockedState, type StateWriter, type StoreOptions } from '../store';
import type { Lock, Program, Reading, RemoteState } from './backend';
import { backupPlace, ownBackupsIn, type StateName, sharedPlace } from './backup-place';
import { LockMayRemain, PreconditionFailed } from './errors';
import type { Explain } from './explain';
import { newLockInfo } from './lock-info';

export interface DirectState {
  readonly remote: RemoteState;
  readonly name: StateName;
  readonly source: string;
  readonly root: string;
  readonly program: Program;
  readonly explain: Explain;
}

const UNGUARDED = 'Its backend has no lock configured, so what another run saves at the same moment would be lost.';

export function directWriter(state: DirectState, options: StoreOptions & { readonly env: Environment }): StateWriter {
  const { remote, name, explain } = state;
  const home = options.backupDir ?? join(userFolder('XDG_STATE_HOME', options.env), 'backups');
  const backups = backupPlace(home, name, [name.type, remote.identity]);
  return {
    backups,
    async inheritedBackups() {
      const current = await explain(() => remote.read());
      return current ? ownBackupsIn(sharedPlace(home, name), backups, current.bytes, !remote.sharesKey) : [];
    },
    risk: remote.lock || remote.hasPrecondition ? undefined : UNGUARDED,
    digest: sha256,
    async lock() {
      const info = newLockInfo();
      const lock = await explain(async () => remote.lock?.(info)).catch((error) => {
        if (!(error instanceof LockMayRemain)) throw error;
        throw new DoctorError(`${error.message} The lock may have been taken. ${howToUnlock(state, info.ID)}`);
      });
      return lockedState(state, lock);
    },
  };
}

function lockedState(state: DirectState, lock: Lock | undefined): LockedState {
  const { remote, source, explain } = state;
  let reading: Reading | undefined;
  return {
    async holds(bytes) {
      reading = await explain(() => remote.read());
      return reading?.bytes.equals(bytes) ?? false;
    },
    write: (bytes) =>
      explain(() => remote.write(bytes, reading as Reading, lock)).catch((error) => {
        throw error instanceof PreconditionFailed ? changedSinceRead(source) : error;
      }),
    async unlock() {
      try {
        if (lock) await explain(() => lock.release());
      } catch (error) {
        throw new DoctorError(`${describeError(error)} ${howToUnlock(state, (lock as Lock).id)}`);
      }
    },
  };
}

function howToUnlock({ root, program, name: { workspace } }: DirectState, id: string): string {
  const variable = workspace === 'default' ? '' : `TF_WORKSPACE=${shellWord(workspace)} `;
  return `Clear the lock with \`${variable}${program} ${shellWord(`-chdir=${root}`)} force-unlock ${shellWord(id)}\`.`;
}
