// azurerm and azuread both sign in while they are configured, at the address that their metadata host gives.
import { HTTPS_HOST, type MadeUp } from './made-up';

export const MADE_UP_ID = '00000000-0000-0000-0000-000000000000';
const SELF = `https://${HTTPS_HOST}`;

const cloud = {
  name: 'AzureCloud',
  portal: SELF,
  authentication: { loginEndpoint: SELF, audiences: [SELF], tenant: 'common', identityProvider: 'AAD' },
  resourceManager: SELF,
  microsoftGraphResourceId: SELF,
  graph: SELF,
  graphAudience: SELF,
  batch: SELF,
  suffixes: {
    acrLoginServer: 'azurecr.io',
    keyVaultDns: 'vault.azure.net',
    mhsmDns: 'managedhsm.azure.net',
    sqlServerHostname: 'database.windows.net',
    storage: 'core.windows.net',
  },
};

const unsignedToken = [{ alg: 'none' }, { oid: MADE_UP_ID, tid: MADE_UP_ID, appid: MADE_UP_ID }, {}]
  .map((part) => Buffer.from(JSON.stringify(part)).toString('base64url'))
  .join('.');

export const azureSignIn = {
  set: {
    tenant_id: MADE_UP_ID,
    client_id: MADE_UP_ID,
    client_secret: 'made-up',
    metadata_host: HTTPS_HOST,
    use_cli: false,
  },
  remove: /^(client_|oidc_|msi_|ado_|auxiliary_|use_(msi|oidc|aks)|resource_provider|environment$)/,
  replies: [
    { url: /^\/metadata\/endpoints\?api-version=2022-09-01/, body: cloud },
    { url: /^\/metadata\/endpoints/, body: [cloud] },
    {
      url: /\/oauth2\/(v2\.0\/)?token/,
      body: { access_token: unsignedToken, token_type: 'Bearer', expires_in: 86400 },
    },
  ],
  isShareable: true,
} satisfies Omit<MadeUp, 'providers'>;
