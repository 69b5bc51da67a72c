import type { Lock } from '../direct/backend';
import { LockMayRemain, lockUnanswered } from '../direct/errors';
import { isRefusal, unexpectedStatus } from '../direct/http-client';
import { type LockInfo, lockJson, parseLockInfo } from '../direct/lock-info';
import { LockHeld } from '../store';
import type { Locking, Server } from './server';

export async function takeLock(server: Server, { lock, unlock }: Locking, info: LockInfo): Promise<Lock> {
  const body = Buffer.from(lockJson(info));
  // Many servers unlock without checking whose lock it is, so one that may not be ours is never released.
  const response = await server.send(lock, body, true).catch(lockUnanswered(info.ID));
  const holder = [409, 423].includes(response.status) ? parseLockInfo(response.body) : undefined;
  // It is ours if an earlier try took it and the answer was lost.
  if (response.status !== 200 && holder?.id !== info.ID) {
    if (holder && (holder.id || !response.wasRepeated)) throw new LockHeld(holder);
    const refusal = unexpectedStatus('lock the state', response);
    throw isRefusal(response) ? refusal : new LockMayRemain(refusal.message, info.ID);
  }
  return {
    id: info.ID,
    async release() {
      const answer = unlock && (await server.send(unlock, body, true));
      if (answer && answer.status !== 200) throw unexpectedStatus('release the lock', answer);
    },
  };
}
