import { describeError } from '../../support/errors';
import type { Lock } from '../direct/backend';
import { LockMayRemain, NoAnswer } from '../direct/errors';
import { isRefusal, unexpectedStatus } from '../direct/http-client';
import { type LockInfo, lockJson, parseLockInfo } from '../direct/lock-info';
import { LockHeld } from '../store';
import type { Locking, Server } from './server';

export async function takeLock(server: Server, { lock, unlock }: Locking, info: LockInfo): Promise<Lock> {
  const body = Buffer.from(lockJson(info));
  // Many servers unlock without checking whose lock it is, so one that may not be ours is never released.
  const response = await server.send(lock, body, true).catch((error) => {
    throw error instanceof NoAnswer && error.mayHaveArrived ? new LockMayRemain(describeError(error)) : error;
  });
  if (response.status === 409 || response.status === 423) {
    const holder = parseLockInfo(response.body);
    // It is ours if an earlier try took it and the answer was lost.
    if (holder.id !== info.ID) throw new LockHeld(holder);
  } else if (response.status !== 200) {
    const refusal = unexpectedStatus('lock the state', response);
    throw isRefusal(response) ? refusal : new LockMayRemain(refusal.message);
  }
  return {
    id: info.ID,
    async release() {
      const answer = unlock && (await server.send(unlock, body, true));
      if (answer && answer.status !== 200) throw unexpectedStatus('release the lock', answer);
    },
  };
}
