import { createHash } from 'node:crypto';
import { DoctorError, describeError } from '../../support/errors';
import { PreconditionFailed } from '../direct/errors';
import { Unwritten } from '../store';
import { type Bucket, type PutOptions, type S3Object, tagging } from './bucket';
import { failsTo, failure, isRefusal, statusOf } from './failures';
import { GetObjectTaggingCommand } from './sdk';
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
 * first, and a kill at any step leaves a state that it can read.
 */
export async function writeState(state: StateObject, bytes: Buffer, replaced: S3Object, isLocked: boolean) {
  const { entry } = state;
  const unwritten = (error: unknown): never => {
    throw error instanceof DoctorError ? new Unwritten(`${error.message} Nothing was written.`) : error;
  };
  const kept = await keptProperties(state, replaced).catch(unwritten);
  const earlierDigest = await entry?.readDigest().catch(unwritten);
  await entry?.writeDigest(undefined).catch(unwritten);
  try {
    await putUnlessChanged(state, bytes, kept, replaced, isLocked);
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
async function keptProperties({ bucket, key, tags }: StateObject, { properties }: S3Object): Promise<PutOptions> {
  const readTags = () => bucket.client.send(new GetObjectTaggingCommand({ Bucket: bucket.name, Key: key }));
  const { TagSet = [] } = properties.TagCount ? await readTags().catch(failsTo("read the state's tags")) : {};
  return {
    Tagging: tagging({ ...Object.fromEntries(TagSet.map(({ Key, Value }) => [Key, Value ?? ''])), ...tags }),
    Metadata: properties.Metadata,
    ContentType: properties.ContentType ?? 'application/json',
    CacheControl: properties.CacheControl,
    ContentDisposition: properties.ContentDisposition,
    ContentLanguage: properties.ContentLanguage,
    StorageClass: properties.StorageClass,
    ServerSideEncryption: properties.ServerSideEncryption,
    SSEKMSKeyId: properties.SSEKMSKeyId,
    BucketKeyEnabled: properties.BucketKeyEnabled,
  };
}

async function putUnlessChanged(
  { bucket, key }: StateObject,
  bytes: Buffer,
  options: PutOptions,
  replaced: S3Object,
  isLocked: boolean,
): Promise<void> {
  const { ETag } = replaced.properties;
  const noCondition = 'the server does not make a write conditional, and the backend has no lock. Nothing was written.';
  if (!ETag && !isLocked) throw new Unwritten(noCondition);
  const refused = (error: unknown): DoctorError => {
    const worded = failure('write the state', error);
    return isRefusal(error) ? new Unwritten(`${worded.message} Nothing was written.`) : worded;
  };
  try {
    await bucket.put(key, bytes, { ...options, IfMatch: ETag });
  } catch (error) {
    const isOverCondition = [404, 409, 412, 501].includes(statusOf(error));
    if (isRefusal(error) && !isOverCondition) throw refused(error);
    const now = await bucket.get(key).catch(() => Promise.reject(refused(error)));
    // A try whose answer was lost has written it.
    if (now?.bytes.equals(bytes)) return;
    if (!isOverCondition) throw refused(error);
    if (now?.properties.ETag !== ETag) throw isRefusal(error) ? new PreconditionFailed() : refused(error);
    if (statusOf(error) === 409) throw refused(error);
    // The state is unchanged, so this is one of the S3-compatible servers that do not know the condition.
    if (!isLocked) throw new Unwritten(noCondition);
    await bucket.put(key, bytes, options).catch((error) => Promise.reject(refused(error)));
  }
}
