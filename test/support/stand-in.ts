// One loopback server that answers the few calls with which a provider refreshes a rule's fixture.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { afterAll } from 'vitest';

const ACCOUNT = '444455556666';
const GUID = '11111111-2222-3333-4444-555555555555';

const AWS_RESULTS = {
  GetCallerIdentity: `<Account>${ACCOUNT}</Account><Arn>arn:aws:iam::${ACCOUNT}:user/made-up</Arn>`,
  GetRole: `<Role><RoleName>deployer</RoleName><Path>/</Path><Arn>arn:aws:iam::${ACCOUNT}:role/deployer</Arn>
    <RoleId>AROAMADEUPMADEUPMADEU</RoleId><CreateDate>2024-01-01T00:00:00Z</CreateDate>
    <AssumeRolePolicyDocument>%7B%7D</AssumeRolePolicyDocument></Role>`,
};

const claims = Buffer.from(JSON.stringify({ oid: GUID, tid: GUID, appid: GUID })).toString('base64url');

const JSON_BY_PATH = {
  '/token': { access_token: `e30.${claims}.e30`, token_type: 'Bearer', expires_in: '3600', expires_on: '4102444800' },
  '/api/v1/namespaces/shop/configmaps/settings': {
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: 'settings', namespace: 'shop' },
  },
  '/api/datasources/uid/metrics': { id: 23, orgId: 1, uid: 'metrics', name: 'Metrics', type: 'prometheus' },
};

const server = createServer(async (request, response) => {
  const action = new URLSearchParams(await text(request)).get('Action');
  if (action) {
    const result = `<${action}Result>${AWS_RESULTS[action] ?? ''}</${action}Result>`;
    return response.end(`<${action}Response>${result}</${action}Response>`);
  }
  const found = JSON_BY_PATH[request.url.split('?')[0]];
  response.writeHead(found ? 200 : 404, { 'content-type': 'application/json' });
  response.end(JSON.stringify(found ?? { message: 'not found' }));
});
server.on('connect', (_, socket) => socket.end('HTTP/1.1 403 Forbidden\r\n\r\n'));
await once(server.listen(0, '127.0.0.1'), 'listening');
afterAll(() => void server.close());

const url = `http://127.0.0.1:${server.address().port}`;

/** As a proxy, the server refuses whatever a provider would send elsewhere. */
export const STAND_IN_ENV = {
  HTTP_PROXY: url,
  HTTPS_PROXY: url,
  ARM_PROVIDER_ENHANCED_VALIDATION: 'false',
  AWS_ENDPOINT_URL: url,
};

/** The arguments of each provider's block, with made-up credentials. */
export const STAND_IN_SETTINGS = {
  aws: { region: 'us-east-1', access_key: 'made-up', secret_key: 'made-up' },
  azurerm: {
    features: {},
    use_msi: true,
    msi_endpoint: `${url}/token`,
    subscription_id: GUID,
    tenant_id: GUID,
    skip_provider_registration: true,
  },
  google: { project: 'made-up', access_token: 'made-up' },
  grafana: { url, auth: 'made-up:made-up', cloud_api_url: url, cloud_access_policy_token: 'made-up', retries: 0 },
  kubernetes: { host: url },
};
