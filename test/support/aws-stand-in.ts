// One loopback server for S3, STS, single sign-on, and the container's and the instance's credentials. Each gives keys
// that are named after where they came from, and S3 answers with the name of the key that signed.
import { standIn } from './loopback';

const EXPIRES = '2999-01-01T00:00:00Z';
const CALLER = '<Account>111111111111</Account><Arn>arn:aws:iam::111111111111:user/caller</Arn>';
const keysJson = (name) =>
  JSON.stringify({ AccessKeyId: name, SecretAccessKey: 'made-up', Token: 'made-up', Expiration: EXPIRES });
const awsError = (code) => `<ErrorResponse><Error><Code>${code}</Code><Message>no</Message></Error></ErrorResponse>`;

export const signerOf = ({ headers }) => /Credential=([^/]+)/.exec(headers.authorization ?? '')?.[1];

function sts(request) {
  const form = new URLSearchParams(String(request.body));
  const action = form.get('Action');
  const result = (inner) => `<${action}Response><${action}Result>${inner}</${action}Result></${action}Response>`;
  if (action === 'GetCallerIdentity') return [200, result(CALLER)];
  const role = form.get('RoleArn').split('/').at(-1);
  if (role === 'denied') return [403, awsError('AccessDenied')];
  const key = `<AccessKeyId>${form.get('WebIdentityToken') ?? signerOf(request)}+${role}</AccessKeyId>`;
  const rest = `<SecretAccessKey>made-up</SecretAccessKey><SessionToken>made-up</SessionToken>`;
  return [200, result(`<Credentials>${key}${rest}<Expiration>${EXPIRES}</Expiration></Credentials>`)];
}

export const awsStandIn = () =>
  standIn((request) => {
    const path = request.url.pathname;
    const json = { 'content-type': 'application/json' };
    if (request.method === 'POST') return sts(request);
    if (path === '/container') return [200, keysJson('container'), json];
    if (path === '/latest/api/token') return [200, 'made-up'];
    if (path.endsWith('/security-credentials/')) return [200, 'role'];
    if (path.endsWith('/security-credentials/role'))
      return [200, keysJson('instance').replace('{', '{"Code":"Success",')];
    if (path === '/federation/credentials') {
      const keys = { accessKeyId: 'sso', secretAccessKey: 'made-up', sessionToken: 'made-up' };
      return [200, JSON.stringify({ roleCredentials: { ...keys, expiration: Date.parse(EXPIRES) } }), json];
    }
    if (request.url.searchParams.has('list-type')) return [200, '<ListBucketResult></ListBucketResult>'];
    const outputs = { signer: { value: signerOf(request), type: 'string' } };
    const state = JSON.stringify({ version: 4, serial: 1, lineage: 'one', outputs, resources: [] });
    return [200, state, { 'content-length': state.length, etag: '"1"' }];
  });
