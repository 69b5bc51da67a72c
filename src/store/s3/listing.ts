import { DoctorError } from '../../support/errors';
import { ListingDenied } from '../direct/errors';
import type { StoredVersion } from '../store';
import type { Bucket } from './bucket';
import { failsTo, failure, nameOf } from './failures';
import { ListObjectsV2Command, ListObjectVersionsCommand } from './sdk';

export async function listKeys({ client, name: Bucket }: Bucket, Prefix: string): Promise<string[]> {
  const keys: string[] = [];
  let ContinuationToken: string | undefined;
  do {
    const page = await client.send(new ListObjectsV2Command({ Bucket, Prefix, ContinuationToken })).catch((error) => {
      const worded = failure('list the workspaces', error);
      throw nameOf(error) === 'AccessDenied' ? new ListingDenied(`${worded.message} It takes s3:ListBucket.`) : worded;
    });
    keys.push(...(page.Contents ?? []).flatMap(({ Key }) => Key ?? []));
    ContinuationToken = nextPage(page.IsTruncated, page.NextContinuationToken, ContinuationToken);
  } while (ContinuationToken);
  return keys;
}

export async function listVersions(bucket: Bucket, key: string): Promise<StoredVersion[]> {
  async function read(id: string): Promise<Buffer> {
    const version = await bucket.get(key, id).catch(failsTo(`read version ${id}`));
    if (!version) throw new DoctorError(`version ${id} is no longer stored.`);
    return version.bytes;
  }
  const versions: StoredVersion[] = [];
  let VersionIdMarker: string | undefined;
  do {
    const marker = VersionIdMarker && { KeyMarker: key, VersionIdMarker };
    const command = new ListObjectVersionsCommand({ Bucket: bucket.name, Prefix: key, ...marker });
    const page = await bucket.client.send(command).catch(failsTo('list the earlier versions'));
    for (const { Key, VersionId: id, IsLatest, LastModified } of page.Versions ?? []) {
      if (Key === key && id && !IsLatest)
        versions.push({ id, time: LastModified?.toISOString(), read: () => read(id) });
    }
    // The prefix also takes in the lock file, whose versions come after the state's.
    const hasMore = page.IsTruncated && (page.NextKeyMarker ?? key) === key;
    VersionIdMarker = nextPage(hasMore, page.NextVersionIdMarker, VersionIdMarker);
  } while (VersionIdMarker);
  return versions;
}

function nextPage(hasMore: boolean | undefined, next: string | undefined, last: string | undefined) {
  if (hasMore && (!next || next === last)) throw new DoctorError('the server cut a listing short.');
  return hasMore ? next : undefined;
}
