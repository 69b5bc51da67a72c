// Fetches credentials from the sources that are not STS.
import { exec } from 'node:child_process';
import { promisify } from 'node:util';
import { parseJson, stringAt } from '../../../support/json';
import type { BackendContext } from '../../direct/backend';
import { signInFailed } from '../failures';
import type { SharedFiles } from '../profiles';
import type { ServiceAddress } from '../services';
import { type Keys, NO_CREDENTIALS } from './plan';
import { clientOptions } from './sdk-client';

/** As long as Terraform waits. */
const PROCESS_MILLISECONDS = 60_000;
/** Away from EC2 nothing answers at its address, so the wait is short. */
const INSTANCE_MILLISECONDS = 1500;

export async function fromProcess(command: string, { env, root }: BackendContext): Promise<Keys> {
  const running = promisify(exec)(command, { env, cwd: root, timeout: PROCESS_MILLISECONDS, windowsHide: true });
  running.child.stdin?.end();
  const keys = keysIn((await running.catch(() => undefined))?.stdout ?? '');
  // What it printed is left out, since it may be a credential.
  if (!keys) throw signInFailed("the profile's credential_process gave no credentials. Run it yourself to see why.");
  return keys;
}

/** The SDK's provider cannot be told the endpoint, except through `process.env`. */
export async function fromInstance(endpoint: string, { http, env }: BackendContext): Promise<Keys> {
  const client = http({ proxies: {}, retries: 0, patience: INSTANCE_MILLISECONDS });
  const ask = async (path: string, headers: Record<string, string>, method = 'GET'): Promise<string | undefined> => {
    const url = `${endpoint.replace(/\/+$/, '')}/latest/${path}`;
    const response = await client.request({ method, url, headers }).catch(() => undefined);
    return response?.status === 200 ? response.body.toString().trim() : undefined;
  };
  const token = await ask('api/token', { 'x-aws-ec2-metadata-token-ttl-seconds': '300' }, 'PUT');
  const mayAsk = token || !/^true$/i.test(env.AWS_EC2_METADATA_V1_DISABLED ?? '');
  const headers = { ...(token && { 'x-aws-ec2-metadata-token': token }) };
  const role = mayAsk && (await ask('meta-data/iam/security-credentials/', headers));
  const keys = role && keysIn((await ask(`meta-data/iam/security-credentials/${role.split('\n')[0]}`, headers)) ?? '');
  if (!keys) throw signInFailed(NO_CREDENTIALS);
  return keys;
}

export async function fromContainer({ env }: BackendContext): Promise<Keys> {
  const { fromHttp } = await import('./providers-sdk');
  const [relative, tokenFile] = [
    env.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI,
    env.AWS_CONTAINER_AUTHORIZATION_TOKEN_FILE,
  ];
  // An empty option keeps the SDK from looking in `process.env`.
  const options = {
    awsContainerCredentialsRelativeUri: relative ?? '',
    awsContainerCredentialsFullUri: relative ? '' : (env.AWS_CONTAINER_CREDENTIALS_FULL_URI ?? ''),
    awsContainerAuthorizationTokenFile: tokenFile ?? '',
    awsContainerAuthorizationToken: tokenFile ? '' : (env.AWS_CONTAINER_AUTHORIZATION_TOKEN ?? ''),
  };
  try {
    return await fromHttp(options)();
  } catch {
    throw signInFailed("the container's credentials endpoint gave no credentials.");
  }
}

export async function fromCachedLogin(
  { kind, profile, files }: { kind: 'sso' | 'login'; profile: string; files: SharedFiles },
  sts: ServiceAddress,
  context: BackendContext,
): Promise<Keys> {
  const { fromLoginCredentials, fromSSO } = await import('./providers-sdk');
  const { requestHandler, defaultsMode, region } = clientOptions(sts, context);
  const options = { profile, filepath: files.credentials[0], configFilepath: files.config[0], ignoreCache: true };
  const provider =
    kind === 'sso'
      ? fromSSO({ ...options, clientConfig: { requestHandler, defaultsMode } })
      : fromLoginCredentials({ ...options, clientConfig: { requestHandler, defaultsMode, region } });
  return provider().catch(() => {
    const command = kind === 'sso' ? 'aws sso login' : 'aws login';
    throw signInFailed(`the session of the profile "${profile}" gave no credentials. Renew it with \`${command}\`.`);
  });
}

function keysIn(text: string): Keys | undefined {
  const answer = parseJson(text);
  const field = (name: string): string | undefined => stringAt(answer, name) || undefined;
  const [accessKeyId, secretAccessKey, expires] = ['AccessKeyId', 'SecretAccessKey', 'Expiration'].map(field);
  if (!accessKeyId || !secretAccessKey) return undefined;
  const expiration = expires ? new Date(expires) : undefined;
  return { accessKeyId, secretAccessKey, sessionToken: field('SessionToken') ?? field('Token'), expiration };
}
