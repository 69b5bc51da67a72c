// Some S3-compatible servers ignore the condition of a put, and answer with success. The test uses an empty object
// beside the state: even a put with a wrong checksum could replace the state, as moto checks none.
import { codeOf } from '../../support/errors';
import type { Headers } from './api';
import type { Bucket } from './bucket';
import { failure, isRefusal, statusOf } from './failures';

/** `unknown` if the server refuses the test itself, as for a role that may write only the state. */
export type Support = 'honoured' | 'ignored' | 'unknown';

/** Neither holds for an object that exists. */
export const CONDITIONS = {
  ofWrite: { 'if-match': `"${'0'.repeat(32)}"` },
  ofLockFile: { 'if-none-match': '*' },
};

export async function testCondition(bucket: Bucket, stateKey: string, condition: Headers): Promise<Support> {
  const key = `${stateKey}.tfdoctor-probe`;
  let isOurs = false;
  try {
    // The first put makes the object, unless it is refused already. MinIO ignores If-Match while there is none.
    await bucket.put(key, Buffer.of(), condition);
    isOurs = true;
    await bucket.put(key, Buffer.of(), condition);
    return 'ignored';
  } catch (error) {
    if (statusOf(error) === 412 || codeOf(error) === 'NoSuchKey') return 'honoured';
    if (isRefusal(error)) return 'unknown';
    throw failure('test whether the server makes a write conditional', error);
  } finally {
    // Another run may be between its two puts, and its second would succeed if we deleted its object.
    if (isOurs) await bucket.remove(key).catch(() => {});
  }
}
