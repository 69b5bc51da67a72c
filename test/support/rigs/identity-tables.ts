// Which identity wins, for each cloud. A row is [what it shows, { settings, env, files, program }, who signs in].
// The unit tests put every row to our code, and the real tests put to Terraform those that it can run on loopback.
import { generateKeyPairSync } from 'node:crypto';

export function azureRows({ origin }) {
  const app = { ARM_TENANT_ID: 'tenant', ARM_CLIENT_ID: 'app' };
  const github = { ACTIONS_ID_TOKEN_REQUEST_URL: `${origin}/ci`, ACTIONS_ID_TOKEN_REQUEST_TOKEN: 'job' };
  const pipelines = {
    SYSTEM_OIDCREQUESTURI: `${origin}/ci`,
    SYSTEM_ACCESSTOKEN: 'job',
    ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID: 'link',
  };
  const machine = { ARM_USE_MSI: 'true', ARM_MSI_ENDPOINT: `${origin}/msi` };
  const pod = { AZURE_TENANT_ID: 'cluster', AZURE_CLIENT_ID: 'pod', AZURE_FEDERATED_TOKEN_FILE: 'pod.jwt' };
  const files = { 'pod.jwt': 'mounted\n', 'secret.txt': 'filed\n' };
  const secret = { ...app, ARM_CLIENT_SECRET: 'secret' };
  const oidc = { ...app, ARM_USE_OIDC: 'true' };
  const lookUp = { use_azuread_auth: false, resource_group_name: 'group' };
  const aks = { use_aks_workload_identity: true };
  return [
    ['a key beats all else', { env: { ...secret, ARM_ACCESS_KEY: 'a2V5', ARM_SAS_TOKEN: 'sig=s' } }, 'key'],
    ['a SAS token beats Entra ID', { env: { ...secret, ARM_SAS_TOKEN: '?sig=s' } }, 'SAS s'],
    ['a setting beats its variable', { settings: { client_secret: 'set' }, env: secret }, 'tenant/app by set'],
    ['a secret beats OIDC', { env: { ...secret, ...oidc, ...github, ...machine } }, 'tenant/app by secret'],
    [
      'a secret in a file',
      { env: { ...app, ARM_CLIENT_SECRET_FILE_PATH: 'secret.txt' }, files },
      'tenant/app by filed',
    ],
    [
      'a given token beats Pipelines',
      { env: { ...oidc, ...pipelines, ARM_OIDC_TOKEN: 'given' } },
      'tenant/app by given',
    ],
    ['Azure Pipelines', { env: { ...oidc, ...pipelines } }, 'tenant/app by pipelines-link'],
    ['GitHub beats the machine', { env: { ...oidc, ...github, ...machine } }, 'tenant/app by github-job'],
    ['OIDC only when asked for', { env: { ...app, ...github, ...machine } }, 'machine app'],
    ['the machine beats az', { env: machine }, 'machine itself'],
    ['AKS beats the machine', { settings: aks, env: { ...pod, ...machine }, files }, 'cluster/pod by mounted'],
    [
      "the SDK's variables count for nothing",
      { env: { ...pod, AZURE_CLIENT_SECRET: 's' }, files },
      'az in home.example.com',
    ],
    ['the machine only when asked for', { env: { ...machine, ARM_USE_MSI: 'false' } }, 'az in home.example.com'],
    [
      'a secret needs its client',
      { env: { ARM_CLIENT_SECRET: 's', ARM_TENANT_ID: 'other.example.com' } },
      'az in other.example.com',
    ],
    [
      'the key is looked up',
      { settings: lookUp, env: { ...secret, ARM_SUBSCRIPTION_ID: 'sub' } },
      'key of sub for tenant/app by secret',
    ],
    [
      'az names the subscription',
      { settings: lookUp },
      'key of 00000000-0000-0000-0000-000000000001 for az in home.example.com',
    ],
    [
      'Pipelines beats a given token',
      { program: 'tofu', env: { ...oidc, ...pipelines, ARM_OIDC_TOKEN: 'given' } },
      'tenant/app by pipelines-link',
    ],
    [
      "the pod's token is any OIDC token",
      { program: 'tofu', env: { ...oidc, ...pod, ...github }, files },
      'tenant/app by mounted',
    ],
    [
      'AKS has its own client',
      { program: 'tofu', settings: aks, env: { ...app, ...pod }, files },
      'cluster/pod by mounted',
    ],
    ['az is told the subscription', { program: 'tofu', env: { ARM_SUBSCRIPTION_ID: 'sub' } }, 'az in sub'],
  ];
}

const pem = { format: 'pem', type: 'pkcs8' };
const privateKey = generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export(pem);

export const serviceAccountKey = (name, origin) =>
  JSON.stringify({
    type: 'service_account',
    client_email: name,
    private_key: privateKey,
    token_uri: `${origin}/token`,
  });

/** `hasFixedHost` marks a row whose sign-in server Terraform does not let us choose. */
export function googleRows({ origin }) {
  const key = (name) => serviceAccountKey(name, origin);
  const user = {
    type: 'authorized_user',
    client_id: 'c',
    client_secret: 's',
    refresh_token: 'user',
  };
  const federated = {
    type: 'external_account',
    audience: '//iam.googleapis.com/projects/1/locations/global/workloadIdentityPools/p/providers/p',
    subject_token_type: 'urn:ietf:params:oauth:token-type:jwt',
    token_url: `${origin}/token`,
    credential_source: { file: 'ci.jwt' },
  };
  const impersonating = {
    type: 'impersonated_service_account',
    service_account_impersonation_url:
      'https://iamcredentials.googleapis.com/v1/projects/-/serviceAccounts/admin:generateAccessToken',
    source_credentials: user,
  };
  const files = {
    'key.json': key('named'),
    'ci.jwt': 'federated',
    'elsewhere/application_default_credentials.json': key('elsewhere'),
  };
  const signedIn = { ...files, '.config/gcloud/application_default_credentials.json': key('gcloud') };
  const named = { GOOGLE_APPLICATION_CREDENTIALS: 'key.json' };
  const provider = { ...named, GOOGLE_CREDENTIALS: key('provider') };
  const backend = { ...provider, GOOGLE_BACKEND_CREDENTIALS: key('backend') };
  const token = { ...backend, GOOGLE_OAUTH_ACCESS_TOKEN: 'variable' };
  const actsAs = {
    GOOGLE_IMPERSONATE_SERVICE_ACCOUNT: 'provider',
    GOOGLE_BACKEND_IMPERSONATE_SERVICE_ACCOUNT: 'backend',
  };
  const delegated = { impersonate_service_account: 'set', impersonate_service_account_delegates: ['middle'] };
  const hasFixedHost = true;
  return [
    ['access_token beats all else', { settings: { access_token: 'set' }, env: token, files }, 'set'],
    ["a token's variable beats credentials", { settings: { credentials: key('set') }, env: token, files }, 'variable'],
    ['credentials beats its variables', { settings: { credentials: key('set') }, env: backend, files }, 'set'],
    ["the backend's variable beats the provider's", { env: backend, files }, 'backend'],
    ["the provider's variable beats the default", { env: provider, files }, 'provider'],
    ['credentials may be a path', { settings: { credentials: '~/key.json' }, files: signedIn }, 'named'],
    ["the named file beats gcloud's", { env: named, files: signedIn }, 'named'],
    ['CLOUDSDK_CONFIG counts for nothing', { env: { CLOUDSDK_CONFIG: 'elsewhere' }, files: signedIn }, 'gcloud'],
    ['the machine comes last', { files }, 'machine'],
    ['workload identity federation', { env: { GOOGLE_CREDENTIALS: JSON.stringify(federated) }, files }, 'federated'],
    ['a user', { settings: { credentials: JSON.stringify(user) }, hasFixedHost }, 'user'],
    ['impersonation comes on top', { env: { ...named, ...actsAs }, files, hasFixedHost }, 'named>backend'],
    [
      'and passes through delegates',
      { settings: delegated, env: { ...token, ...actsAs }, files, hasFixedHost },
      'variable>middle>set',
    ],
    [
      "gcloud's own impersonation",
      { settings: { credentials: JSON.stringify(impersonating) }, hasFixedHost },
      'user>admin',
    ],
  ];
}

const issuerOf = (jwt) => JSON.parse(Buffer.from(jwt.split('.')[1], 'base64url')).iss;

/** Google's sign-in servers. Each token is the name of its owner. Undefined for a request to the storage. */
export function googleSignIn({ url: { pathname }, headers, body }) {
  const granted = (who) => [200, { access_token: who, token_type: 'Bearer', expires_in: 3600 }];
  if (pathname.startsWith('/computeMetadata')) return pathname.endsWith('/token') ? granted('machine') : [404];
  if (pathname === '/token') {
    const form = new URLSearchParams(body.toString());
    const who = form.get('refresh_token') ?? form.get('subject_token') ?? issuerOf(form.get('assertion'));
    return who === 'revoked' ? [400, { error: 'invalid_grant', error_description: body.toString() }] : granted(who);
  }
  const [, account] = /([^/]+):generateAccessToken$/.exec(pathname) ?? [];
  if (!account) return undefined;
  const delegates = JSON.parse(body).delegates.map((name) => name.split('projects/-/serviceAccounts/')[1]);
  const accessToken = [headers.authorization.slice(7), ...delegates, account].join('>');
  return [200, { accessToken, expireTime: new Date(Date.now() + 3_600_000).toISOString() }];
}

/** Go signs its own token from a key, where the JavaScript SDK has Google do it. The account is the same. */
export function googleCallerIn(requests) {
  const token = requests.find(({ url }) => url.pathname.includes('/storage/v1/')).headers.authorization.slice(7);
  return token.includes('.') ? issuerOf(token) : token;
}

/** The host is tfe-1.example.test. */
export function hcpRows() {
  const block = (token, host = 'tfe-1.example.test') => `credentials "${host}" {\n  token = "${token}"\n}\n`;
  const json = (token) => JSON.stringify({ credentials: { 'tfe-1.example.test': { token } } });
  const main = { '.terraformrc': block('main'), 'own.rc': block('own') };
  const files = { ...main, '.terraform.d/credentials.tfrc.json': json('login') };
  const env = { TF_TOKEN_tfe__1_example_test: 'variable' };
  const xdg = { 'xdg/opentofu/credentials.tfrc.json': json('xdg') };
  return [
    ['the setting beats all else', { settings: { token: 'set' }, env, files }, 'set'],
    ['the variable beats the files', { env, files }, 'variable'],
    ['the variable may have dashes and capitals', { env: { 'TF_TOKEN_TFE-1_example_test': 'dash' }, files }, 'dash'],
    [
      "another host's variable is not used",
      { env: { TF_TOKEN_example_test: 'other', TFE_TOKEN: 'other' }, files },
      'login',
    ],
    ["login's file beats the main file", { files }, 'login'],
    [
      'the main file',
      { files: { '.terraformrc': block('main', 'TFE-1.example.test:443') + block('other', 'example.test') } },
      'main',
    ],
    ['TF_CLI_CONFIG_FILE hides the others', { env: { TF_CLI_CONFIG_FILE: 'own.rc' }, files }, 'own'],
    ['.tofurc is not read', { files: { ...main, '.tofurc': block('tofu') } }, 'main'],
    ['.tofurc comes first', { program: 'tofu', files: { ...main, '.tofurc': block('tofu') } }, 'tofu'],
    ['XDG_CONFIG_HOME is read', { program: 'tofu', env: { XDG_CONFIG_HOME: '~/xdg' }, files: xdg }, 'xdg'],
    [
      'but not beside .terraform.d',
      { program: 'tofu', env: { XDG_CONFIG_HOME: '~/xdg' }, files: { ...xdg, ...files } },
      'login',
    ],
  ];
}

/** A row's environment, in which `~` is the home directory. */
export const envIn = (home, env = {}) =>
  Object.fromEntries(Object.entries(env).map(([name, value]) => [name, value.replace(/^~/, home)]));
