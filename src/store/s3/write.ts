import { createHash } from 'node:crypto';
import { toList } from '../../support/collections';
import { DoctorError, describeError } from '../../support/errors';
import { stringAt, valueAt } from '../../support/json';
import { PreconditionFailed } from '../direct/errors';
import { Unwritten } from '../store';
import type { Headers } from './api';
import { type Bucket, type S3Object, taggingHeader } from './bucket';
import { failsTo, failure, isRefusal, statusOf } from './failures';
import type { TableEntry } from './table';

export interface StateObject {
  readonly bucket: Bucket;
  readonly key: string;
  readonly entry: TableEntry | undefined;
  /** OpenTofu's `state_tags`. */
  readonly tags: Record<string, string> | undefined;
}

export const digestOf = (bytes: Buffer): string => createHash('md5').update(bytes).digest('hex');

/**
 * Terraform cannot read a state whose digest is stale, and reads any state that has none. So the digest is cleared
 * first, and a kill at any step leaves a state that it can read. Without `needsCondition`, a lock or the user's consent
 * allows a plain put where the server refuses a conditional one.
 */
export async function writeState(
  state: StateObject,
  bytes: Buffer,
  replaced: S3Object | undefined,
  needsCondition: boolean,
) {
  const { entry } = state;
  const unwritten = (error: unknown): never => {
    throw error instanceof DoctorError ? new Unwritten(`${error.message} Nothing was written.`) : error;
  };
  const kept = await keptHeaders(state, replaced?.headers ?? {}).catch(unwritten);
  const earlierDigest = await entry?.readDigest().catch(unwritten);
  await entry?.writeDigest(undefined).catch(unwritten);
  try {
    await putUnlessChanged(state, bytes, kept, replaced, needsCondition);
  } catch (error) {
    const isAsBefore = error instanceof Unwritten && !(error instanceof PreconditionFailed);
    if (isAsBefore) await entry?.writeDigest(earlierDigest).catch(() => {});
    throw error;
  }
  await entry?.writeDigest(digestOf(bytes)).catch((error) => {
    const next = 'The state was written, and Terraform reads it without a digest until its next write.';
    throw new DoctorError(`${describeError(error)} ${next}`);
  });
}

/** A put replaces the object whole, and would drop all of these. */
const KEPT =
  /^(content-(type|disposition|language)|cache-control|x-amz-(meta-.*|storage-class|server-side-encryption(-aws-kms-key-id|-bucket-key-enabled)?))$/;

async function keptHeaders({ bucket, key, tags }: StateObject, headers: S3Object['headers']): Promise<Headers> {
  const readTags = () => bucket.query('Tagging', { tagging: '' }, key).catch(failsTo("read the state's tags"));
  const tagging = Number(headers['x-amz-tagging-count']) > 0 ? await readTags() : undefined;
  const earlier = toList(valueAt(tagging, 'TagSet', 'Tag')).map((tag) => [
    stringAt(tag, 'Key'),
    stringAt(tag, 'Value') ?? '',
  ]);
  return {
    ...(Object.fromEntries(Object.entries(headers).filter(([name]) => KEPT.test(name))) as Headers),
    ...taggingHeader({ ...Object.fromEntries(earlier), ...tags }),
  };
}

async function putUnlessChanged(
  state: StateObject,
  bytes: Buffer,
  headers: Headers,
  replaced: S3Object | undefined,
  needsCondition: boolean,
  match = replaced?.headers.etag,
): Promise<void> {
  const { bucket, key } = state;
  const etag = replaced?.headers.etag;
  const noCondition = 'the server does not make a write conditional, and the backend has no lock. Nothing was written.';
  if (replaced && !etag && needsCondition) throw new Unwritten(noCondition);
  const refused = (error: unknown): Error => {
    const worded = failure('write the state', error);
    return isRefusal(error) ? new Unwritten(`${worded.message} Nothing was written.`) : worded;
  };
  try {
    await bucket.put(key, bytes, { ...headers, ...(replaced ? { 'if-match': match } : { 'if-none-match': '*' }) });
  } catch (error) {
    const isOverCondition = [404, 409, 412, 501].includes(statusOf(error));
    if (isRefusal(error) && !isOverCondition) throw refused(error);
    const now = await bucket.get(key).catch(() => Promise.reject(refused(error)));
    // An earlier try wrote it, and its answer was lost.
    if (now?.bytes.equals(bytes)) return;
    if (!isOverCondition) throw refused(error);
    if (now?.headers.etag !== etag) throw isRefusal(error) ? new PreconditionFailed() : refused(error);
    if (statusOf(error) === 409) throw refused(error);
    // Some releases of Ceph match an ETag only without its quotes.
    if (statusOf(error) === 412 && match?.startsWith('"')) {
      return putUnlessChanged(state, bytes, headers, replaced, needsCondition, match.slice(1, -1));
    }
    // The state is unchanged, so this is one of the S3-compatible servers that do not know the condition.
    if (needsCondition) throw new Unwritten(noCondition);
    await bucket.put(key, bytes, headers).catch((error) => Promise.reject(refused(error)));
  }
}
