// Chooses Google credentials as Terraform does. The SDK knows only the last steps, and looks for gcloud's elsewhere.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { isObject, type Json, type JsonObject, parseJson, stringAt, valueAt } from '../../support/json';
import { readText } from '../../support/text';
import type { BackendContext } from '../direct/backend';
import { NotDirect, SignInFailed } from '../direct/errors';

export type Credentials =
  | { readonly kind: 'token'; readonly token: string }
  | { readonly kind: 'file'; readonly json: JsonObject }
  | { readonly kind: 'metadata'; readonly host: string };

export interface Identity {
  readonly credentials: Credentials;
  /** The service account to act as, and those through which the right to do so is passed on. */
  readonly impersonation?: { readonly account: string; readonly delegates: readonly string[] };
}

export function identityOf(context: BackendContext): Identity {
  const { settings } = context;
  const account = settings.text(
    'impersonate_service_account',
    'GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT',
    'GOOGLE_IMPERSONATE_SERVICE_ACCOUNT',
  );
  const delegates = settings.list('impersonate_service_account_delegates') ?? [];
  return { credentials: credentialsOf(context), impersonation: account ? { account, delegates } : undefined };
}

function credentialsOf(context: BackendContext): Credentials {
  const { settings, env, root } = context;
  const token = settings.text('access_token', 'GOOGLE_OAUTH_ACCESS_TOKEN');
  if (token) return { kind: 'token', token };
  const given = settings.text('credentials') || env.GOOGLE_BACKEND_CREDENTIALS || env.GOOGLE_CREDENTIALS;
  if (given) {
    const where = '"credentials", GOOGLE_BACKEND_CREDENTIALS or GOOGLE_CREDENTIALS';
    return fromJson(fileOrText(context, given), where, context);
  }
  const named = env.GOOGLE_APPLICATION_CREDENTIALS;
  if (named) return fromJson(fileOrText(context, resolve(root, named)), 'GOOGLE_APPLICATION_CREDENTIALS', context);
  const configuration = process.platform === 'win32' ? (env.APPDATA ?? '') : join(env.HOME || homedir(), '.config');
  const gcloudFile = join(configuration, 'gcloud', 'application_default_credentials.json');
  if (existsSync(gcloudFile)) return fromJson(readText(gcloudFile), gcloudFile, context);
  // Outside Google Cloud this name fails at once, where the server's address would time out.
  return { kind: 'metadata', host: env.GCE_METADATA_HOST || 'metadata.google.internal' };
}

/** A setting that is a file's name or else the content itself. It is never quoted, as it may be the secret. */
export function fileOrText({ root, env }: BackendContext, value: string): string {
  const file = resolve(root, /^~[/\\]/.test(value) ? join(env.HOME || homedir(), value.slice(1)) : value);
  return existsSync(file) ? readText(file) : value;
}

function fromJson(text: string, where: string, { root }: BackendContext): Credentials {
  const json = parseJson(text);
  if (!isObject(json)) {
    throw new SignInFailed(`cannot sign in to Google Cloud: ${where} is neither JSON nor a file that holds JSON`);
  }
  return { kind: 'file', json: supported(json, root) };
}

/** Refuses credentials that the SDK treats differently from Terraform, and makes a token file's path absolute. */
function supported(json: JsonObject, root: string): JsonObject {
  if ((json.universe_domain || 'googleapis.com') !== 'googleapis.com') {
    throw new NotDirect('its Google credentials are for another universe domain');
  }
  const { type, source_credentials: source, credential_source: tokenSource } = json;
  if (type === 'service_account' || type === 'authorized_user' || type === 'external_account_authorized_user')
    return json;
  if (type === 'impersonated_service_account' && isObject(source)) {
    return { ...json, source_credentials: supported(source, root) };
  }
  if (type !== 'external_account' || !isObject(tokenSource) || !isFileOrUrl(tokenSource)) {
    throw new NotDirect('its Google credentials are of a kind that is not supported');
  }
  const file = stringAt(tokenSource, 'file');
  return file ? { ...json, credential_source: { ...tokenSource, file: resolve(root, file) } } : json;
}

/** The other sources of a federated token are AWS, a program and a certificate. */
const isFileOrUrl = (source: Json): boolean =>
  ['environment_id', 'executable', 'certificate'].every((other) => valueAt(source, other) === undefined);
