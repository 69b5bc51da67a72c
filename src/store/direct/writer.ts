import type { Environment } from '../../support/environment';
import { DoctorError, describeError } from '../../support/errors';
import { sha256 } from '../../support/hash';
import { shellWord } from '../../support/quote';
import { changedSinceRead, type LockedState, type StateWriter, type StoreOptions } from '../store';
import type { Lock, Reading, RemoteState } from './backend';
import { backupHome, backupPlace, ownBackupsIn, releasedPlace, type StateName } from './backup-place';
import { LockMayRemain, PreconditionFailed } from './errors';
import type { Explain } from './explain';
import { newLockInfo } from './lock-info';

export interface DirectState {
  readonly remote: RemoteState;
  readonly name: StateName;
  readonly source: string;
  /** The program to name in the `force-unlock` command. */
  readonly program: string;
  readonly explain: Explain;
}

export function directWriter(state: DirectState, options: StoreOptions & { readonly env: Environment }): StateWriter {
  const { remote, name, explain } = state;
  const home = backupHome(options);
  const backups = backupPlace(home, name, [name.type, remote.identity]);
  const read = async (): Promise<Buffer | undefined> => (await explain(() => remote.read()))?.bytes;
  return {
    backups,
    inheritedBackups: () => ownBackupsIn(releasedPlace(home, name), backups, read, !remote.sharesKey),
    async risk() {
      const hasGuard = remote.lock || remote.hasPrecondition;
      const why = hasGuard ? await explain(async () => remote.whyUnguarded?.()) : 'Its backend has no lock configured';
      return why && `${why}, so what another run saves at the same moment would be lost.`;
    },
    digest: sha256,
    async lock() {
      const lock = await explain(async () => remote.lock?.(newLockInfo())).catch((error) => {
        if (!(error instanceof LockMayRemain)) throw error;
        const next = error.id ? howToUnlock(state, error.id) : 'If so, a plan shows the ID that `force-unlock` needs.';
        throw new DoctorError(`${error.message} The lock may have been taken. ${next}`);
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
      return reading ? reading.bytes.equals(bytes) : bytes.length === 0 && remote.create !== undefined;
    },
    write: (bytes) =>
      explain(async () => {
        if (reading) return remote.write(bytes, reading, lock);
        if (!remote.create) throw changedSinceRead(source);
        return remote.create(bytes, lock);
      }).catch((error) => {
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

function howToUnlock({ program, name: { root, workspace } }: DirectState, id: string): string {
  const variable = workspace === 'default' ? '' : `TF_WORKSPACE=${shellWord(workspace)} `;
  const place = program === 'terragrunt' ? `run ${shellWord(`--working-dir=${root}`)} --` : shellWord(`-chdir=${root}`);
  return `Clear the lock with \`${variable}${program} ${place} force-unlock ${shellWord(id)}\`.`;
}
