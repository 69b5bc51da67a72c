// The gcs backend: one object for each workspace, and another beside it while it is locked.
import { createHash } from 'node:crypto';
import { posix } from 'node:path';
import { DoctorError } from '../../support/errors';
import type { BackendContext, Connect } from '../direct/backend';
import { NotDirect } from '../direct/errors';
import { Bucket } from './bucket';
import { fileOrText, identityOf } from './identity';
import { type Encryption, objectState } from './object-state';
import { authorizer } from './sign-in';

const SETTINGS = [
  'bucket',
  'prefix',
  'credentials',
  'access_token',
  'impersonate_service_account',
  'impersonate_service_account_delegates',
  'encryption_key',
  'kms_encryption_key',
  'storage_custom_endpoint',
];

/** Each sends Terraform to another server. */
const UNSUPPORTED_VARIABLES = [
  'STORAGE_EMULATOR_HOST',
  'GOOGLE_BACKEND_UNIVERSE_DOMAIN',
  'GOOGLE_CLOUD_UNIVERSE_DOMAIN',
];

export const connect: Connect = async (context) => {
  const { settings, env } = context;
  settings.allowOnly(SETTINGS);
  const unsupported = UNSUPPORTED_VARIABLES.find((name) => env[name]);
  if (unsupported) throw new NotDirect(`${unsupported} is set`);
  if (env.GOOGLE_API_USE_CLIENT_CERTIFICATE === 'true') throw new NotDirect('it signs in with a client certificate');

  const name = settings.required('bucket');
  const prefix = (settings.text('prefix') ?? '').replace(/^\/+/, '').replace(/[^/]$/, '$&/');
  const encryption = encryptionOf(context);
  const bucket = new Bucket(context.http(), authorizer(context, identityOf(context)), endpointOf(context), name);

  return {
    async workspaces() {
      const objects = await bucket.list({ prefix, delimiter: '/' }, 'list the workspaces');
      const names = objects.flatMap((object) => /([^/]+)\.tfstate$/.exec(String(object.name))?.[1] ?? []);
      return [...new Set(['default', ...names.sort()])];
    },
    // Terraform joins the two as a path, and so tidies the prefix.
    state: (workspace) => objectState(bucket, posix.join(prefix, workspace), encryption),
  };
};

function endpointOf({ settings }: BackendContext): string {
  const variables = ['GOOGLE_BACKEND_STORAGE_CUSTOM_ENDPOINT', 'GOOGLE_STORAGE_CUSTOM_ENDPOINT'];
  const endpoint =
    settings.text('storage_custom_endpoint', ...variables) || 'https://storage.googleapis.com/storage/v1/';
  if (!/^https?:\/\//.test(endpoint) || !URL.canParse(endpoint)) {
    throw new NotDirect('its "storage_custom_endpoint" is not a whole URL');
  }
  // Google's manual gives the address with a final "b", which a relative path replaces.
  return new URL('.', endpoint).href;
}

function encryptionOf(context: BackendContext): Encryption {
  const given = context.settings.text('encryption_key', 'GOOGLE_ENCRYPTION_KEY');
  const kmsKey = context.settings.text('kms_encryption_key', 'GOOGLE_KMS_ENCRYPTION_KEY') || undefined;
  if (!given) return { keyHeaders: {}, kmsKey };
  if (kmsKey) throw new DoctorError('the backend has both "encryption_key" and "kms_encryption_key". Remove one.');
  const key = Buffer.from(fileOrText(context, given), 'base64');
  if (key.length !== 32) {
    throw new DoctorError('the backend\'s "encryption_key" is neither 32 bytes in base64 nor a file that holds them');
  }
  const keyHeaders = {
    'x-goog-encryption-algorithm': 'AES256',
    'x-goog-encryption-key': key.toString('base64'),
    'x-goog-encryption-key-sha256': createHash('sha256').update(key).digest('base64'),
  };
  return { keyHeaders, kmsKey };
}
