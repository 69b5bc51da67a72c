import { toList } from '../../support/collections';
import { codeOf, DoctorError } from '../../support/errors';
import { type JsonObject, stringAt } from '../../support/json';
import { ListingDenied } from '../direct/errors';
import type { StoredVersion } from '../store';
import type { Bucket } from './bucket';
import { failsTo, failure } from './failures';

export async function listKeys(bucket: Bucket, prefix: string): Promise<string[]> {
  const keys: string[] = [];
  let token: string | undefined;
  do {
    const query = { 'list-type': '2', prefix, 'continuation-token': token };
    const page = await bucket.query('ListBucketResult', query).catch((error) => {
      const worded = failure('list the workspaces', error);
      throw codeOf(error) === 'AccessDenied' ? new ListingDenied(`${worded.message} It takes s3:ListBucket.`) : worded;
    });
    keys.push(...toList(page.Contents).flatMap((object) => stringAt(object, 'Key') ?? []));
    token = nextPage(page, 'NextContinuationToken', token);
  } while (token);
  return keys;
}

export async function listVersions(bucket: Bucket, key: string): Promise<StoredVersion[]> {
  async function read(id: string): Promise<Buffer> {
    const version = await bucket.get(key, id).catch(failsTo(`read version ${id}`));
    if (!version) throw new DoctorError(`version ${id} is no longer stored.`);
    return version.bytes;
  }
  const versions: StoredVersion[] = [];
  let marker: string | undefined;
  do {
    const query = { versions: '', prefix: key, 'key-marker': marker && key, 'version-id-marker': marker };
    const page = await bucket.query('ListVersionsResult', query).catch(failsTo('list the earlier versions'));
    for (const version of toList(page.Version)) {
      const [name, id, latest, time] = ['Key', 'VersionId', 'IsLatest', 'LastModified'].map((field) =>
        stringAt(version, field),
      );
      if (name === key && id && latest !== 'true') versions.push({ id, time, read: () => read(id) });
    }
    // The prefix also takes in the lock file, whose versions come after the state's.
    marker = (page.NextKeyMarker || key) === key ? nextPage(page, 'NextVersionIdMarker', marker) : undefined;
  } while (marker);
  return versions;
}

function nextPage(page: JsonObject, field: string, last: string | undefined): string | undefined {
  if (page.IsTruncated !== 'true') return undefined;
  const next = stringAt(page, field);
  if (!next || next === last) throw new DoctorError('the server cut a listing short.');
  return next;
}
