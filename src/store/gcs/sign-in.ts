// Turns a Google identity into the headers of a request.
import type { AuthClient, OAuth2ClientOptions } from 'google-auth-library';
import { DoctorError } from '../../support/errors';
import { type JsonObject, listAt, parseJson, stringAt, valueAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import { SignInFailed } from '../direct/errors';
import type { HttpClient } from '../direct/http-client';
import type { Credentials, Identity } from './identity';

export type Authorize = () => Promise<Record<string, string>>;

const CLOUD_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';
const STORAGE_SCOPE = 'https://www.googleapis.com/auth/devstorage.read_write';
const TOKEN_URL = 'https://oauth2.googleapis.com/token';

/** All the roots of a run share it, so they sign in once. The SDK renews the token. */
export function authorizer(context: BackendContext, identity: Identity): Authorize {
  const { credentials, impersonation } = identity;
  const quotaProject = context.env.GOOGLE_CLOUD_QUOTA_PROJECT;
  const billing: Record<string, string> = quotaProject ? { 'x-goog-user-project': quotaProject } : {};
  if (credentials.kind === 'token' && !impersonation) {
    return async () => ({ authorization: `Bearer ${credentials.token}`, ...billing });
  }
  return context.once(['google sign-in', identity], () => {
    let client: Promise<AuthClient> | undefined;
    let latest: Promise<unknown> = Promise.resolve();
    const headers = async (): Promise<Record<string, string>> => {
      try {
        client ??= clientOf(context, identity);
        return { ...Object.fromEntries(await (await client).getRequestHeaders()), ...billing };
      } catch (error) {
        throw new SignInFailed(`cannot sign in to Google Cloud: ${causeOf(error as Error)}`);
      }
    };
    // One after the other, so that a failure is kept and not tried again for every root.
    return () => {
      const next = latest.then(headers);
      latest = next;
      return next;
    };
  });
}

async function clientOf(context: BackendContext, { credentials, impersonation }: Identity): Promise<AuthClient> {
  const sdk = await import('./sdk');

  const impersonated = (sourceClient: AuthClient, account: string, delegates: readonly string[], scope: string) =>
    new sdk.Impersonated({
      sourceClient,
      targetPrincipal: account,
      targetScopes: [scope],
      delegates: delegates.map((name) => (name.includes('/') ? name : `projects/-/serviceAccounts/${name}`)),
    });

  function fromJson(json: JsonObject): AuthClient {
    if (json.type !== 'impersonated_service_account') {
      const options = sendingThrough(
        context.http(),
        json.type === 'service_account' ? stringAt(json, 'token_uri') : undefined,
      );
      const client = new sdk.GoogleAuth({ scopes: CLOUD_SCOPE }).fromJSON(json, options);
      // The SDK has no option for how a federated token is exchanged, and would pass by the proxy and the CA bundle.
      const exchange = (client as { stsCredential?: object }).stsCredential;
      if (exchange) Object.assign(exchange, { transporter: client.transporter });
      return client;
    }
    // The SDK would give the inner credentials a transport of its own.
    const account = /([^/]+):generateAccessToken$/.exec(String(json.service_account_impersonation_url))?.[1];
    if (!account) throw new DoctorError('the credentials name no service account to impersonate');
    const delegates = listAt(json, 'delegates').map(String);
    const client = impersonated(fromJson(json.source_credentials as JsonObject), account, delegates, CLOUD_SCOPE);
    client.quotaProjectId = stringAt(json, 'quota_project_id');
    return client;
  }

  function fromCredentials(given: Credentials): AuthClient {
    if (given.kind === 'file') return fromJson(given.json);
    const client = new sdk.OAuth2Client(sendingThrough(context.http()));
    if (given.kind === 'token') client.setCredentials({ access_token: given.token });
    else client.refreshHandler = () => metadataToken(context.http({ proxies: {} }), given.host);
    return client;
  }

  const own = fromCredentials(credentials);
  return impersonation ? impersonated(own, impersonation.account, impersonation.delegates, STORAGE_SCOPE) : own;
}

/** Our HTTP client has the deadlines, the retries, the proxy and the CA bundle. */
function sendingThrough(http: HttpClient, tokenUri?: string): OAuth2ClientOptions {
  // The SDK ignores a key's token_uri. Old keys name a former address of the usual server.
  const tokenUrl = !tokenUri || tokenUri.startsWith('https://accounts.google.com/') ? TOKEN_URL : tokenUri;
  const fetchImplementation: typeof fetch = async (address, { method, headers, body } = {}) => {
    const response = await http.request({
      method,
      url: String(address) === TOKEN_URL ? tokenUrl : String(address),
      headers: Object.fromEntries(new Headers(headers)),
      body: body ? String(body) : undefined,
      isRepeatable: true,
    });
    const type = String(response.headers['content-type'] ?? '');
    return new Response(response.body.toString(), { status: response.status, headers: { 'content-type': type } });
  };
  return { transporterOptions: { fetchImplementation, retryConfig: { shouldRetry: () => false } } };
}

async function metadataToken(http: HttpClient, host: string): Promise<{ access_token: string; expiry_date: number }> {
  const url = `http://${host}/computeMetadata/v1/instance/service-accounts/default/token`;
  const response = await http.request({ url, headers: { 'metadata-flavor': 'Google' } }).catch(() => undefined);
  const answer = parseJson(response?.body.toString() ?? '');
  const token = stringAt(answer, 'access_token');
  if (!token) throw new DoctorError('no credentials were found. Run `gcloud auth application-default login`.');
  return { access_token: token, expiry_date: Date.now() + Number(valueAt(answer, 'expires_in')) * 1000 };
}

/** Of the SDK's message only the error's code is kept: the rest may quote a secret. */
function causeOf(error: Error): string {
  const ours = [error, error.cause].find((each) => each instanceof DoctorError);
  if (ours) return ours.message;
  const code = /\b(invalid_[a-z]+|[a-z]+_(denied|client)|PERMISSION_DENIED|UNAUTHENTICATED|NOT_FOUND)\b/.exec(
    error.message,
  );
  const step = error.message.includes('unable to impersonate') ? 'the impersonation was' : 'the credentials were';
  return code ? `${step} refused with ${code[0]}` : `${step} refused, or the credentials are incomplete`;
}
