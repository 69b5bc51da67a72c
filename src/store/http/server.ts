// The http backend's settings, and the requests that they describe.
import { createHash } from 'node:crypto';
import { unescape as percentDecoded } from 'node:querystring';
import { DoctorError } from '../../support/errors';
import type { BackendContext, Reading } from '../direct/backend';
import { NotDirect, SignInFailed } from '../direct/errors';
import { type HttpResponse, statusText, unexpectedStatus } from '../direct/http-client';
import type { Settings } from '../direct/settings';

export interface Endpoint {
  readonly method: string;
  readonly url: URL;
}

export interface Locking {
  readonly lock: Endpoint;
  /** Without it, Terraform leaves the lock to the server. */
  readonly unlock: Endpoint | undefined;
}

export interface Server {
  readonly address: URL;
  readonly headers: Readonly<Record<string, string>>;
  readonly updateMethod: string;
  readonly locking: Locking | undefined;
  /** Undefined if no state is there. */
  get(url: URL): Promise<Reading | undefined>;
  send(endpoint: Endpoint, body: Buffer, isRepeatable: boolean): Promise<HttpResponse>;
}

const SETTINGS = `address update_method lock_address lock_method unlock_address unlock_method username password headers
  skip_cert_verification retry_max retry_wait_min retry_wait_max client_ca_certificate_pem client_certificate_pem
  client_private_key_pem`.split(/\s+/);

const variableOf = (name: string): string => `TF_HTTP_${name.toUpperCase()}`;

export function serverOf({ settings, http }: BackendContext): Server {
  settings.allowOnly(SETTINGS);
  const text = (name: string): string | undefined => settings.text(name, variableOf(name));
  const number = (name: string): number | undefined => settings.number(name, variableOf(name));
  const method = (name: string, usual: string): string => {
    if (!/^[\w-]*$/.test(text(name) ?? '')) throw settings.invalid(name, 'an HTTP method');
    return text(name) ?? usual;
  };
  const endpoint = (kind: 'lock' | 'unlock'): Endpoint | undefined =>
    text(`${kind}_address`) === undefined
      ? undefined
      : { url: urlOf(settings, `${kind}_address`), method: method(`${kind}_method`, kind.toUpperCase()) };
  const [address, lock] = [urlOf(settings, 'address'), endpoint('lock')];
  const client = http({
    ca: text('client_ca_certificate_pem'),
    cert: text('client_certificate_pem'),
    key: text('client_private_key_pem'),
    insecure: settings.flag('skip_cert_verification'),
    retries: number('retry_max'),
    firstWait: (number('retry_wait_min') ?? 1) * 1000,
  });
  const [username, password, extraHeaders] = [text('username'), text('password'), settings.map('headers') ?? {}];
  if (Object.entries(extraHeaders).some(([name, value]) => !/^[\w-]+$/.test(name) || /[^\t -~]/.test(value))) {
    throw new NotDirect('one of its headers is not plain ASCII');
  }

  function headersFor(url: URL): Record<string, string> {
    const inUrl = (url.username || url.password) && percentDecoded(`${url.username}:${url.password}`);
    const login = username ? `${username}:${password ?? ''}` : inUrl;
    return { ...(login && { authorization: `Basic ${Buffer.from(login).toString('base64')}` }), ...extraHeaders };
  }

  return {
    address,
    headers: extraHeaders,
    updateMethod: method('update_method', 'POST'),
    locking: lock && { lock, unlock: endpoint('unlock') },
    async get(url) {
      const response = await client.request({ url: withoutLogin(url), headers: headersFor(url) });
      if (response.status === 200) return { bytes: decoded(response) };
      // GitLab answers 404 for a project that the token may not see. A missing state has a different message.
      if (response.status === 404 && response.body.includes('404 Project Not Found')) {
        throw new DoctorError('cannot read the state: GitLab has no such project, or the token may not see it.');
      }
      if (response.status === 204 || response.status === 404) return undefined;
      if (response.status !== 401 && response.status !== 403) throw unexpectedStatus('read the state', response);
      const next = 'Set TF_HTTP_USERNAME and TF_HTTP_PASSWORD as you would for a plan.';
      throw new SignInFailed(`cannot sign in to ${url.host}: it answered ${statusText(response)}. ${next}`);
    },
    send({ method, url }, body, isRepeatable) {
      const md5 = createHash('md5').update(body).digest('base64');
      const headers = { ...headersFor(url), 'content-type': 'application/json', 'content-md5': md5 };
      return client.request({ method, url: withoutLogin(url), headers, body, isRepeatable });
    },
  };
}

function urlOf(settings: Settings, name: string): URL {
  const text = settings.required(name, variableOf(name));
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url && /^https?:$/.test(url.protocol)) return url;
  throw settings.invalid(name, 'an http or https address, with any special characters of a password escaped');
}

const withoutLogin = (url: URL): URL => Object.assign(new URL(url), { username: '', password: '' });

/** Go unpacks gzip unasked, so a server that always sends it works with Terraform. */
function decoded({ headers, body }: HttpResponse): Buffer {
  if (headers['content-encoding'] !== 'gzip') return body;
  try {
    return (require('node:zlib') as typeof import('node:zlib')).gunzipSync(body);
  } catch {
    throw new DoctorError('cannot read the state: the server sent damaged gzip.');
  }
}
