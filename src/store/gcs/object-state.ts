import { DoctorError, describeError } from '../../support/errors';
import { type JsonObject, parseJson, stringAt } from '../../support/json';
import type { Lock, RemoteState } from '../direct/backend';
import { LockMayRemain, lockUnanswered, PreconditionFailed } from '../direct/errors';
import { isRefusal, unexpectedStatus } from '../direct/http-client';
import { type LockInfo, parseLockInfo } from '../direct/lock-info';
import type { LockHolder } from '../lock-holder';
import { LockHeld, type StoredVersion, Unwritten } from '../store';
import { answerIn, type Bucket, type StoredObject } from './bucket';

export interface Encryption {
  /** Carry the customer's own key, if there is one. */
  readonly keyHeaders: Record<string, string>;
  readonly kmsKey: string | undefined;
}

/** An upload replaces the object's metadata, so these fields are sent again. */
const KEPT = [
  'contentType',
  'cacheControl',
  'contentDisposition',
  'contentLanguage',
  'customTime',
  'metadata',
  'contexts',
  'storageClass',
];

/** `stem` is the name of the state's object and of its lock's, without the ending. */
export function objectState(
  bucket: Bucket,
  stem: string,
  { keyHeaders, kmsKey }: Encryption,
): RemoteState<StoredObject> {
  const [name, lockName] = [`${stem}.tfstate`, `${stem}.tflock`];
  const read = () => bucket.read(name, keyHeaders);

  async function write(bytes: Buffer, { description, generation }: Omit<StoredObject, 'bytes'>): Promise<void> {
    const kept = Object.fromEntries(Object.entries(description).filter(([field]) => KEPT.includes(field)));
    const kmsKeyName = kmsKey ?? stringAt(description, 'kmsKeyName')?.replace(/\/cryptoKeyVersions\/\d+$/, '');
    const query = { ifGenerationMatch: generation, ...(kmsKeyName && { kmsKeyName }) };
    const response = await bucket.upload({ ...kept, name }, bytes, query, keyHeaders);
    if (response.status === 200) return;
    const failure = unexpectedStatus(`write ${name}`, response);
    if (response.wasRepeated) {
      // An earlier try may have been stored although its answer was lost.
      if ((await read())?.bytes.equals(bytes)) return;
      throw failure;
    }
    if (response.status === 412) throw new PreconditionFailed();
    throw isRefusal(response) ? new Unwritten(failure.message) : failure;
  }

  /** The lock's id is the generation of its object, whatever the JSON inside says. */
  const lockOf = (generation: string): Lock => ({
    id: generation,
    async release() {
      const response = await bucket.remove(lockName, generation);
      const isNoLongerOurs = response.status === 404 || response.status === 412;
      if (response.status >= 300 && !isNoLongerOurs) throw unexpectedStatus(`delete ${lockName}`, response);
    },
  });

  async function lock(info: LockInfo): Promise<Lock> {
    const text = JSON.stringify({ ...info, Path: `gs://${bucket.name}/${lockName}` });
    const response = await bucket
      .upload({ name: lockName }, Buffer.from(text), { ifGenerationMatch: '0' })
      .catch(lockUnanswered(undefined));
    if (response.status === 200) return lockOf(String(answerIn(response, `create ${lockName}`).generation));
    const failure = (error: unknown) =>
      isRefusal(response) ? error : new LockMayRemain(describeError(error), undefined);
    if (response.status !== 412) throw failure(unexpectedStatus(`create ${lockName}`, response));
    const held = await bucket.read(lockName).catch((error) => Promise.reject(failure(error)));
    if (held && stringAt(parseJson(held.bytes.toString()), 'ID') === info.ID) return lockOf(held.generation);
    throw new LockHeld(holderOf(held) ?? {});
  }

  async function earlierVersions(): Promise<StoredVersion[]> {
    const items = await bucket.list({ prefix: name, versions: 'true' }, `list the versions of ${name}`);
    const generationOf = (item: JsonObject): string => String(item.generation);
    return items
      .filter((item) => item.name === name && item.timeDeleted)
      .sort((a, b) => generationOf(b).localeCompare(generationOf(a), 'en', { numeric: true }))
      .map((item) => ({
        id: generationOf(item),
        time: stringAt(item, 'timeCreated'),
        async read() {
          const bytes = await bucket.download(name, generationOf(item), item.customerEncryption ? keyHeaders : {});
          if (!bytes) throw new DoctorError(`that version of ${name} no longer exists`);
          return bytes;
        },
      }));
  }

  return {
    identity: [new URL(bucket.endpoint).host, bucket.name, name],
    hasPrecondition: true,
    heldLock: async () => holderOf(await bucket.read(lockName)),
    read,
    write,
    create: (bytes) => write(bytes, { description: {}, generation: '0' }),
    lock,
    earlierVersions,
  };
}

const holderOf = (lock: StoredObject | undefined): LockHolder | undefined =>
  lock && { ...parseLockInfo(lock.bytes.toString()), id: lock.generation };
