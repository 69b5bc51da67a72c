// Stands in for all that an azurerm backend can sign in with. Each token says how it was got.
import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { folder } from '../cli';

export const describeCloud = (origin) => ({
  name: 'stand-in',
  resourceManager: origin,
  microsoftGraphResourceId: origin,
  authentication: { loginEndpoint: origin, audiences: [origin], tenant: 'common', identityProvider: 'AAD' },
  suffixes: { storage: 'azure.test' },
});

/** Terraform reads the claims of a token, so it has to look like a JWT. */
const tokenFor = (who) => `e30.${Buffer.from(JSON.stringify({ who, iat: 1 })).toString('base64url')}.c2ln`;
const whoHas = (token) => JSON.parse(Buffer.from(token.split('.')[1], 'base64url')).who;
const granted = (who) => [200, { access_token: tokenFor(who), token_type: 'Bearer', expires_in: 3600 }];

export function entra({ method, url, headers, body }) {
  const { pathname: path, searchParams: query } = url;
  const origin = `https://${url.host}`;
  const tenant = path.split('/')[1];
  if (url.host.includes('.blob.')) {
    if (!query.has('comp')) return [404, '', { 'x-ms-error-code': 'BlobNotFound' }];
    return [200, '<EnumerationResults><Blobs/></EnumerationResults>', { 'content-type': 'application/xml' }];
  }
  if (path === '/metadata/endpoints') return [200, describeCloud(origin)];
  if (path.endsWith('/openid-configuration')) {
    const endpoints = ['token_endpoint', 'authorization_endpoint', 'jwks_uri'];
    const addresses = endpoints.map((name) => [name, `${origin}/${tenant}/oauth2/v2.0/token`]);
    return [200, { ...Object.fromEntries(addresses), issuer: `${origin}/${tenant}/v2.0` }];
  }
  if (path.endsWith('/oauth2/v2.0/token')) {
    const form = new URLSearchParams(body.toString());
    const proof = form.get('client_secret') ?? form.get('client_assertion');
    const refusal = { error: 'invalid_client', error_description: `AADSTS7000215: ${proof} is not valid` };
    return proof.startsWith('wrong') ? [401, refusal] : granted(`${tenant}/${form.get('client_id')} by ${proof}`);
  }
  if (path === '/ci' && method === 'GET') return [200, { value: `github-${headers.authorization.slice(7)}` }];
  if (path === '/ci') return [200, { oidcToken: `pipelines-${query.get('serviceConnectionId')}` }];
  if (path === '/msi') return granted(`machine ${query.get('client_id') ?? 'itself'}`);
  if (path.endsWith('/listKeys')) return [200, { keys: [{ permissions: 'FULL', value: 'bGlzdGVk' }] }];
  return [200, { properties: { primaryEndpoints: { blob: 'https://acct.z1.blob.azure.test/' } } }];
}

/** Who the storage took the caller for. */
export function callerIn(requests) {
  const { url, headers } = requests.find((request) => request.url.host.includes('.blob.'));
  if (url.searchParams.has('sig')) return `SAS ${url.searchParams.get('sig')}`;
  if (headers.authorization.startsWith('Bearer')) return whoHas(headers.authorization);
  const listing = requests.find((request) => request.url.pathname.endsWith('/listKeys'));
  return listing ? `key of ${listing.url.pathname.split('/')[2]} for ${whoHas(listing.headers.authorization)}` : 'key';
}

/** A directory with an `az` that is signed in to the tenant "home". */
export function azureCliFolder() {
  const script = `#!${process.execPath}
    const words = process.argv.slice(2);
    const after = (flag) => words.includes(flag) && words[words.indexOf(flag) + 1];
    const account = { id: '00000000-0000-0000-0000-000000000001', tenantId: 'home.example.com', user: { type: 'user' } };
    const who = 'az in ' + (after('--subscription') || after('--tenant') || account.tenantId);
    const token = { accessToken: (${tokenFor})(who), tokenType: 'Bearer' };
    console.log(JSON.stringify(words[0] === 'version' ? { 'azure-cli': '2.70.0' } : words[1] === 'show' ? account : token));`;
  const dir = folder({ az: script });
  chmodSync(join(dir, 'az'), 0o755);
  return dir;
}
