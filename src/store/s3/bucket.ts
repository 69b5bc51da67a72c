// The objects of one bucket, read and written with the backend's encryption.
import { createHash } from 'node:crypto';
import { buffer } from 'node:stream/consumers';
import type { GetObjectOutput, ObjectCannedACL, PutObjectRequest, S3Client } from '@aws-sdk/client-s3';
import { DoctorError } from '../../support/errors';
import type { Settings } from '../direct/settings';
import { nameOf } from './failures';
import { GetObjectCommand, PutObjectCommand } from './sdk';

export interface S3Object {
  readonly bytes: Buffer;
  readonly properties: GetObjectOutput;
}

export type PutOptions = Omit<PutObjectRequest, 'Bucket' | 'Key' | 'Body'>;

/** Its methods throw the SDK's own errors, by which their callers decide. */
export interface Bucket {
  readonly name: string;
  readonly client: S3Client;
  /** Undefined if there is no such object. */
  get(key: string, versionId?: string): Promise<S3Object | undefined>;
  /** A key in the backend's settings outranks the encryption in `options`. */
  put(key: string, bytes: Buffer, options: PutOptions): Promise<void>;
}

export function bucketOf(client: S3Client, settings: Settings): Bucket {
  const Bucket = settings.required('bucket');
  const isEncrypted = settings.flag('encrypt');
  const customerKey = isEncrypted ? customerKeyOf(settings) : undefined;
  const kmsKey = isEncrypted ? settings.text('kms_key_id') : undefined;
  if (kmsKey && customerKey) throw new DoctorError('the backend has both a kms_key_id and a customer key.');
  const [ACL, hasChecksum] = [settings.text('acl') as ObjectCannedACL, !settings.flag('skip_s3_checksum')];

  function encryption({ ServerSideEncryption: earlier }: PutOptions): PutOptions {
    if (customerKey) return { ...customerKey, ServerSideEncryption: undefined, SSEKMSKeyId: undefined };
    if (kmsKey) return { ServerSideEncryption: 'aws:kms', SSEKMSKeyId: kmsKey };
    return isEncrypted && !earlier ? { ServerSideEncryption: 'AES256' } : {};
  }

  return {
    name: Bucket,
    client,
    async get(Key, VersionId) {
      try {
        const { Body, ...properties } = await client.send(
          new GetObjectCommand({ Bucket, Key, VersionId, ...customerKey }),
        );
        return { bytes: await buffer(Body as NodeJS.ReadableStream), properties };
      } catch (error) {
        if (nameOf(error) === 'NoSuchKey') return undefined;
        throw error;
      }
    },
    async put(Key, Body, options) {
      const ChecksumSHA256 = hasChecksum ? createHash('sha256').update(Body).digest('base64') : undefined;
      const properties = { ContentType: 'application/json', ...options, ...encryption(options), ACL, ChecksumSHA256 };
      await client.send(new PutObjectCommand({ Bucket, Key, Body, ...properties }));
    },
  };
}

function customerKeyOf(settings: Settings): PutOptions | undefined {
  const key = settings.text('sse_customer_key', 'AWS_SSE_CUSTOMER_KEY');
  if (key === undefined) return undefined;
  if (!/^[A-Za-z\d+/]{43}=$/.test(key)) throw settings.invalid('sse_customer_key', '32 bytes in base64');
  const SSECustomerKeyMD5 = createHash('md5').update(key, 'base64').digest('base64');
  return { SSECustomerAlgorithm: 'AES256', SSECustomerKey: key, SSECustomerKeyMD5 };
}

/** Tags in the form that a put takes. */
export const tagging = (tags: Readonly<Record<string, string>> = {}): string | undefined =>
  Object.entries(tags)
    .map((tag) => tag.map(encodeURIComponent).join('='))
    .join('&') || undefined;
