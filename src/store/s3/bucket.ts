// The objects of one bucket, read and written with the backend's encryption.
import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { codeOf, DoctorError } from '../../support/errors';
import { isObject, type JsonObject, valueAt } from '../../support/json';
import type { Settings } from '../direct/settings';
import { type Api, type ApiRequest, type Headers, xmlIn } from './api';
import { escapeUriPath } from './sdk';

export interface S3Object {
  readonly bytes: Buffer;
  readonly headers: IncomingHttpHeaders;
}

/** Its methods throw `AwsError`, so that callers can decide by the status. */
export interface Bucket {
  /** Undefined if there is no such object. */
  get(key: string, versionId?: string): Promise<S3Object | undefined>;
  /** A key in the backend's settings outranks the encryption in `headers`. */
  put(key: string, bytes: Buffer, headers: Headers): Promise<void>;
  remove(key: string): Promise<void>;
  /** The XML element `result` of the answer to a query about the bucket, or about one of its objects. */
  query(result: string, query: ApiRequest['query'], key?: string): Promise<JsonObject>;
}

const ENCRYPTION = 'x-amz-server-side-encryption';
const KMS_KEY = `${ENCRYPTION}-aws-kms-key-id`;

export function bucketOf(api: Api, settings: Settings): Bucket {
  const isEncrypted = settings.flag('encrypt');
  const customerKey = isEncrypted ? customerKeyOf(settings) : undefined;
  const kmsKey = isEncrypted ? settings.text('kms_key_id') : undefined;
  if (kmsKey && customerKey) throw new DoctorError('the backend has both a kms_key_id and a customer key.');
  const [acl, hasChecksum] = [settings.text('acl'), !settings.flag('skip_s3_checksum')];
  const pathOf = (key: string): string => `/${escapeUriPath(key)}`;

  function encryption(headers: Headers): Headers {
    if (customerKey) return { ...customerKey, [ENCRYPTION]: undefined, [KMS_KEY]: undefined };
    if (kmsKey) return { [ENCRYPTION]: 'aws:kms', [KMS_KEY]: kmsKey };
    return isEncrypted && !headers[ENCRYPTION] ? { [ENCRYPTION]: 'AES256' } : {};
  }

  return {
    async get(key, versionId) {
      try {
        const { body, headers } = await api({ path: pathOf(key), query: { versionId }, headers: customerKey });
        return { bytes: body, headers };
      } catch (error) {
        if (codeOf(error) === 'NoSuchKey') return undefined;
        throw error;
      }
    },
    async put(key, body, given) {
      const checksum = hasChecksum ? createHash('sha256').update(body).digest('base64') : undefined;
      const own = { 'x-amz-acl': acl, 'x-amz-checksum-sha256': checksum, ...encryption(given) };
      const headers = { 'content-type': 'application/json', ...given, ...own };
      await api({ method: 'PUT', path: pathOf(key), headers, body });
    },
    remove: async (key) => void (await api({ method: 'DELETE', path: pathOf(key) })),
    async query(result, query, key) {
      const element = valueAt(xmlIn(await api({ path: key && pathOf(key), query })), result);
      if (element === undefined) throw new DoctorError('the server does not answer as S3 does. Check the endpoint.');
      return isObject(element) ? element : {};
    },
  };
}

function customerKeyOf(settings: Settings): Headers | undefined {
  const key = settings.text('sse_customer_key', 'AWS_SSE_CUSTOMER_KEY');
  if (key === undefined) return undefined;
  if (!/^[A-Za-z\d+/]{43}=$/.test(key)) throw settings.invalid('sse_customer_key', '32 bytes in base64');
  return {
    [`${ENCRYPTION}-customer-algorithm`]: 'AES256',
    [`${ENCRYPTION}-customer-key`]: key,
    [`${ENCRYPTION}-customer-key-md5`]: createHash('md5').update(key, 'base64').digest('base64'),
  };
}

export function taggingHeader(tags: Readonly<Record<string, string>> = {}): Headers {
  const pairs = Object.entries(tags).map((tag) => tag.map(encodeURIComponent).join('='));
  return { 'x-amz-tagging': pairs.join('&') || undefined };
}
