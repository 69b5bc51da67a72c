// Gets Entra ID tokens for the identity that was chosen.
import type { AccessToken } from '@azure/identity';
import { DoctorError } from '../../support/errors';
import { type Json, parseJson, stringAt, valueAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import { SignInFailed } from '../direct/errors';
import { askAzureCli } from './azure-cli';
import type { Cloud } from './cloud';
import type { Federation, Identity } from './identity';
import { signInTransport } from './transport';

export interface TokenSource {
  getToken(): Promise<AccessToken>;
}

const MINUTE = 60_000;
/** The lifetime to assume if the answer gives none. The Azure CLI never returns a token with less time left. */
const SHORTEST_LIFE = 5 * MINUTE;

/** All the roots of a run share it, so they sign in once, and again only when the token is about to expire. */
export function tokenSource(context: BackendContext, cloud: Cloud, identity: Identity, audience: string): TokenSource {
  return context.once(['azure token', cloud, identity, audience], () => {
    const signIn = (): Promise<AccessToken> =>
      requestToken(context, cloud, identity, audience).catch((error) => {
        throw asSignInFailure(error);
      });
    let latest: Promise<AccessToken> | undefined;
    return {
      getToken() {
        latest = latest?.then((token) => (token.expiresOnTimestamp > Date.now() + MINUTE ? token : signIn()));
        latest ??= signIn();
        return latest;
      },
    };
  });
}

async function requestToken(
  context: BackendContext,
  cloud: Cloud,
  identity: Identity,
  audience: string,
): Promise<AccessToken> {
  const scope = `${audience}/.default`;
  if (identity.kind === 'cli') {
    const { subscription, tenant } = identity;
    const account = subscription ? ['--subscription', subscription] : tenant ? ['--tenant', tenant] : [];
    const answer = await askAzureCli(['account', 'get-access-token', '--scope', scope, ...account], context.env);
    return tokenIn(answer, 'accessToken', 'the Azure CLI');
  }
  if (identity.kind === 'managed') {
    const query = new URLSearchParams({ 'api-version': '2018-02-01', resource: audience });
    if (identity.client) query.set('client_id', identity.client);
    const request = { url: `${identity.endpoint}?${query}`, headers: { metadata: 'true' } };
    const { status, body } = await context.http({ proxies: {} }).request(request);
    return tokenIn(parseJson(body.toString()), 'access_token', `the managed identity endpoint (HTTP ${status})`);
  }

  const sdk = await import('./identity-sdk');
  let networkFailure: unknown;
  const options = {
    authorityHost: cloud.login,
    disableInstanceDiscovery: true,
    retryOptions: { maxRetries: 0 },
    httpClient: signInTransport(context.http(), (error) => {
      networkFailure = error;
    }),
  };
  const { tenant, client } = identity;
  const proof = identity.kind === 'secret' ? identity.secret : await oidcToken(context, cloud, identity.federation);
  const credential =
    identity.kind === 'secret'
      ? new sdk.ClientSecretCredential(tenant, client, proof, options)
      : new sdk.ClientAssertionCredential(tenant, client, async () => proof, options);
  return credential.getToken(scope).catch((error) => Promise.reject(networkFailure ?? error));
}

async function oidcToken(context: BackendContext, cloud: Cloud, federation: Federation): Promise<string> {
  if ('token' in federation) return federation.token;
  const { bearer, serviceConnection } = federation;
  if (!URL.canParse(federation.url)) throw new DoctorError('"oidc_request_url" is not a URL');
  const url = new URL(federation.url);
  const defaults = serviceConnection
    ? { 'api-version': '7.1', serviceConnectionId: serviceConnection }
    : { audience: cloud.federationAudience };
  for (const [name, value] of Object.entries(defaults))
    if (!url.searchParams.has(name)) url.searchParams.set(name, value);
  const { status, body } = await context.http().request({
    method: serviceConnection ? 'POST' : 'GET',
    url: url.href,
    headers: { authorization: `Bearer ${bearer}`, accept: 'application/json', 'content-type': 'application/json' },
    isRepeatable: true,
  });
  const token = stringAt(parseJson(body.toString()), serviceConnection ? 'oidcToken' : 'value');
  if (!token) throw new DoctorError(`the CI system gave no OIDC token (HTTP ${status})`);
  return token;
}

function tokenIn(answer: Json | undefined, field: string, giver: string): AccessToken {
  const token = stringAt(answer, field);
  if (!token) throw new DoctorError(`${giver} gave no token`);
  return { token, expiresOnTimestamp: Number(valueAt(answer, 'expires_on')) * 1000 || Date.now() + SHORTEST_LIFE };
}

/** Of the SDK's message only the error's code is kept: the rest differs from try to try, and may quote a secret. */
function asSignInFailure(error: Error): SignInFailed {
  if (error instanceof SignInFailed) return error;
  const code = /AADSTS\d+/.exec(error.message)?.[0];
  const refusal = code ? `Entra ID refused with ${code}` : 'Entra ID gave no token. Check the tenant and the client';
  return new SignInFailed(`cannot sign in to Azure: ${error instanceof DoctorError ? error.message : refusal}`);
}
