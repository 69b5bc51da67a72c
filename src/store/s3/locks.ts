// Terraform's two locks for S3: a file beside the state, and an item in DynamoDB. It takes each one that is configured.
import { codeOf, describeError } from '../../support/errors';
import type { Lock } from '../direct/backend';
import { LockMayRemain, NoAnswer } from '../direct/errors';
import { type LockInfo, lockJson, parseLockInfo } from '../direct/lock-info';
import type { LockHolder } from '../lock-holder';
import { LockHeld } from '../store';
import { type Bucket, taggingHeader } from './bucket';
import { failsTo, failure, isRefusal, statusOf } from './failures';

/** Its methods throw `AwsError`. */
export interface LockPlace {
  read(): Promise<string | undefined>;
  /** Fails if there is a lock already. */
  create(info: string): Promise<void>;
  remove(info: string): Promise<void>;
}

export function lockFile(bucket: Bucket, stateKey: string, tags: Record<string, string> | undefined): LockPlace {
  const key = `${stateKey}.tflock`;
  return {
    read: async () => (await bucket.get(key))?.bytes.toString(),
    create: (info) => bucket.put(key, Buffer.from(info), { 'if-none-match': '*', ...taggingHeader(tags) }),
    remove: () => bucket.remove(key),
  };
}

export async function takeLocks(places: readonly LockPlace[], info: LockInfo): Promise<Lock> {
  const taken: LockPlace[] = [];
  async function release(): Promise<void> {
    const results = await Promise.allSettled(taken.map((place) => releaseOne(place, info.ID)));
    for (const result of results) if (result.status === 'rejected') throw failure('release the lock', result.reason);
  }
  try {
    for (const place of places) {
      await takeOne(place, info);
      taken.push(place);
    }
  } catch (error) {
    await release().catch((stuck) => {
      throw new LockMayRemain(describeError(stuck), info.ID);
    });
    throw error;
  }
  return { id: info.ID, release };
}

export async function holderOf(places: readonly LockPlace[]): Promise<LockHolder | undefined> {
  const texts = await Promise.all(places.map((place) => place.read().catch(failsTo('read the lock'))));
  const text = texts.find((text) => text !== undefined);
  return text === undefined ? undefined : parseLockInfo(text);
}

async function takeOne(place: LockPlace, info: LockInfo): Promise<void> {
  try {
    await place.create(lockJson(info));
  } catch (error) {
    const holder = await holderOf([place]).catch(() => undefined);
    // It is ours if a try took it and the answer was lost.
    if (holder?.id === info.ID) return;
    const isHeld = [409, 412].includes(statusOf(error)) || codeOf(error) === 'ConditionalCheckFailedException';
    if (isHeld && (holder || isRefusal(error))) throw new LockHeld(holder ?? {});
    const worded = failure('lock the state', error);
    const neverArrived = error instanceof NoAnswer && !error.mayHaveArrived;
    throw holder || isRefusal(error) || neverArrived ? worded : new LockMayRemain(worded.message, info.ID);
  }
}

async function releaseOne(place: LockPlace, id: string): Promise<void> {
  const text = await place.read();
  if (text === undefined || parseLockInfo(text).id !== id) return;
  await place.remove(text).catch((error) => {
    // The lock is no longer ours, which is also so when a first try removed it.
    if (codeOf(error) !== 'ConditionalCheckFailedException') throw error;
  });
}
