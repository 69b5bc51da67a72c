// Who is signed in when several sources are at hand. A name such as `env+deploy` is the role deploy, assumed by the
// environment's keys. The unit test runs the table on tfdoctor, and the real one on Terraform and OpenTofu.
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { folder } from './cli';

const arn = (role) => `arn:aws:iam::111111111111:role/${role}`;
const keys = (name) => `aws_access_key_id = ${name}\naws_secret_access_key = made-up`;

export function awsHome(url) {
  const home = folder({
    token: 'web',
    'process.json': JSON.stringify({ Version: 1, AccessKeyId: 'process', SecretAccessKey: 'made-up' }),
    'with-default': `[default]\n${keys('default')}\n[named]\n${keys('other-file')}\n`,
    '.aws/credentials': `[named]\n${keys('named')}\n[both]\n${keys('credentials-file')}\n[self]\n${keys('self')}\n`,
    [`.aws/sso/cache/${createHash('sha1').update('company').digest('hex')}.json`]: JSON.stringify({
      accessToken: 'made-up',
      expiresAt: '2999-01-01T00:00:00Z',
    }),
    '.aws/config': `
[profile both]\n${keys('config-file')}
[profile role]\nrole_arn = ${arn('first')}\nsource_profile = named
[profile chained]\nrole_arn = ${arn('second')}\nsource_profile = role
[profile self]\nrole_arn = ${arn('first')}\nsource_profile = self
[profile from-env]\nrole_arn = ${arn('first')}\ncredential_source = Environment
[profile web]\nrole_arn = ${arn('first')}\nweb_identity_token_file = token
[profile process]\ncredential_process = node -p "fs.readFileSync('process.json', 'utf8')"
[profile empty]\nregion = eu-west-1
[profile mfa]\nrole_arn = ${arn('first')}\nsource_profile = named\nmfa_serial = made-up
[profile sso]\nsso_session = company\nsso_account_id = 111111111111\nsso_role_name = reader
[sso-session company]\nsso_region = us-east-1\nsso_start_url = ${url}/start
`,
  });
  const settings = { bucket: 'states', key: 'app', region: 'us-east-1', use_path_style: true, max_retries: 1 };
  const env = {
    HOME: home,
    PATH: process.env.PATH,
    AWS_ENDPOINT_URL_S3: url,
    AWS_ENDPOINT_URL_STS: url,
    AWS_ENDPOINT_URL_SSO: url,
    // A request for any other address goes no further than this closed port.
    HTTPS_PROXY: 'http://127.0.0.1:9',
    AWS_EC2_METADATA_SERVICE_ENDPOINT: url,
    AWS_EC2_METADATA_DISABLED: 'false',
  };
  return { home, env, settings };
}

/** Each row is: what it shows, the settings, the environment, and the identity or else a pattern for the failure. */
export function identityTable(url, home) {
  const envKeys = { AWS_ACCESS_KEY_ID: 'env', AWS_SECRET_ACCESS_KEY: 'made-up' };
  const web = { AWS_WEB_IDENTITY_TOKEN_FILE: join(home, 'token'), AWS_ROLE_ARN: arn('ci') };
  const container = { AWS_CONTAINER_CREDENTIALS_FULL_URI: `${url}/container` };
  const withDefault = { AWS_SHARED_CREDENTIALS_FILE: join(home, 'with-default') };
  const everything = { ...envKeys, ...web, ...container, AWS_PROFILE: 'named' };
  const ownKeys = { access_key: 'setting', secret_key: 'made-up' };
  const deploy = { assume_role: { role_arn: arn('deploy'), duration: '1h30m' } };
  const ownWeb = { assume_role_with_web_identity: { role_arn: arn('own'), web_identity_token: 'own-token' } };
  return [
    ['keys in the settings outrank everything', { ...ownKeys, profile: 'named', ...ownWeb }, everything, 'setting'],
    ['the profile setting outranks the environment', { profile: 'both' }, everything, 'credentials-file'],
    ["the environment's keys outrank AWS_PROFILE", {}, everything, 'env'],
    ['web identity outranks AWS_PROFILE', {}, { ...web, AWS_PROFILE: 'named' }, 'web+ci'],
    ['AWS_PROFILE outranks the container', {}, { ...container, AWS_PROFILE: 'named' }, 'named'],
    ['the default profile outranks the container', {}, { ...container, ...withDefault }, 'default'],
    ['the container outranks the instance', {}, container, 'container'],
    ['the instance comes last', {}, {}, 'instance'],
    ['a profile without credentials leads on', { profile: 'empty' }, { ...envKeys, ...container }, 'container'],
    [
      'the settings may name the files',
      { profile: 'named', shared_credentials_files: ['~/with-default'] },
      {},
      'other-file',
    ],
    ['a profile may assume roles in a chain', { profile: 'chained' }, {}, 'named+first+second'],
    ['a profile may be its own source', { profile: 'self' }, {}, 'self+first'],
    ['a profile may start from the environment', { profile: 'from-env' }, envKeys, 'env+first'],
    ['a profile may use web identity', { profile: 'web' }, {}, 'web+first'],
    ['a profile may run a program', { profile: 'process' }, {}, 'process'],
    ['a profile may use single sign-on', { profile: 'sso' }, {}, 'sso'],
    ['web identity in the settings replaces the chain', ownWeb, everything, 'own-token+own'],
    ['assume_role comes last', { ...deploy, profile: 'role' }, {}, 'named+first+deploy'],
    ['assume_role follows web identity', { ...deploy, ...ownWeb }, {}, 'own-token+own+deploy'],
    ['an allowed account passes', { allowed_account_ids: ['111111111111'] }, envKeys, 'env'],
    ['another account is refused', { allowed_account_ids: ['222222222222'] }, envKeys, /not in allowed_account_ids/],
    ['a forbidden account is refused', { forbidden_account_ids: ['111111111111'] }, envKeys, /in forbidden_account/],
    ['a missing profile does not fall through', { profile: 'typo' }, container, /profile "typo" is not/],
    ['nor does a missing AWS_PROFILE', {}, { ...envKeys, AWS_PROFILE: 'typo' }, /profile "typo" is not/],
    ['a denied role does not fall back', { assume_role: { role_arn: arn('denied') } }, envKeys, /403 AccessDenied/],
    ['the instance can be ruled out', { skip_metadata_api_check: true }, {}, /no credentials were found/],
  ].map(([title, settings, env, expected]) => ({ title, settings, env, expected }));
}
