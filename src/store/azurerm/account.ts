// Finds the storage account and the way to authorise: a key, a SAS token, Entra ID, or a key that is looked up.
import { DoctorError } from '../../support/errors';
import { type Json, listAt, parseJson, stringAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import { unexpectedStatus } from '../direct/http-client';
import { askAzureCli } from './azure-cli';
import { type Cloud, STORAGE_AUDIENCE } from './cloud';
import { identityOf } from './identity';
import { type TokenSource, tokenSource } from './tokens';

export interface Account {
  readonly endpoint: string;
  readonly access: { readonly key: string } | { readonly sas: string } | { readonly tokens: TokenSource };
}

export async function accountOf(context: BackendContext, cloud: Cloud, name: string): Promise<Account> {
  const access = givenAccess(context, cloud);
  const looksUpEndpoint =
    context.program === 'terraform' &&
    (!access || context.settings.flag('lookup_blob_endpoint', 'ARM_USE_DNS_ZONE_ENDPOINT'));
  const endpoint = looksUpEndpoint
    ? stringAt(await askResourceManager(context, cloud, name, ''), 'properties', 'primaryEndpoints', 'blob')
    : `https://${name}.blob.${cloud.storageSuffix}`;
  if (!endpoint) throw new DoctorError(`the storage account ${name} has no blob endpoint`);
  return { endpoint: endpoint.replace(/\/$/, ''), access: access ?? { key: await lookUpKey(context, cloud, name) } };
}

function givenAccess(context: BackendContext, cloud: Cloud): Account['access'] | undefined {
  const { settings } = context;
  const key = settings.text('access_key', 'ARM_ACCESS_KEY');
  if (key) return { key };
  const sas = settings.text('sas_token', 'ARM_SAS_TOKEN');
  if (sas) return { sas: sas.replace(/^\?/, '') };
  if (!settings.flag('use_azuread_auth', 'ARM_USE_AZUREAD')) return undefined;
  return { tokens: tokenSource(context, cloud, identityOf(context), STORAGE_AUDIENCE) };
}

async function lookUpKey(context: BackendContext, cloud: Cloud, name: string): Promise<string> {
  const keys = listAt(await askResourceManager(context, cloud, name, '/listKeys'), 'keys');
  const fullKey = keys.find((key) => stringAt(key, 'permissions')?.toLowerCase() === 'full');
  const value = stringAt(fullKey, 'value');
  if (!value) throw new DoctorError(`Azure lists no key for the storage account ${name}`);
  return value;
}

async function askResourceManager(
  context: BackendContext,
  cloud: Cloud,
  name: string,
  action: '' | '/listKeys',
): Promise<Json | undefined> {
  const { settings, env } = context;
  const group = settings.text('resource_group_name');
  if (!group) {
    const otherWays =
      'To do without, set "access_key", "sas_token" or "use_azuread_auth", and no "lookup_blob_endpoint".';
    throw new DoctorError(
      `the backend needs "resource_group_name" to look up the storage account ${name}. ${otherWays}`,
    );
  }
  const identity = identityOf(context);
  let subscription = settings.text('subscription_id', 'ARM_SUBSCRIPTION_ID');
  if (!subscription && identity.kind === 'cli') {
    subscription = stringAt(await context.once(['az account'], () => askAzureCli(['account', 'show'], env)), 'id');
  }
  if (!subscription)
    throw new DoctorError(`the backend needs "subscription_id" to look up the storage account ${name}`);

  const path = ['subscriptions', subscription, 'resourceGroups', group].map(encodeURIComponent).join('/');
  const account = `${cloud.resourceManager}/${path}/providers/Microsoft.Storage/storageAccounts/${name}`;
  const url = `${account}${action}?api-version=2023-01-01`;
  return context.once(['azure account', url, identity], async () => {
    const { token } = await tokenSource(context, cloud, identity, cloud.resourceManagerAudience).getToken();
    const headers = { authorization: `Bearer ${token}` };
    const response = await context
      .http()
      .request({ method: action ? 'POST' : 'GET', url, headers, isRepeatable: true });
    if (response.status === 200) return parseJson(response.body.toString());
    throw unexpectedStatus(`${action ? 'list the keys of' : 'look up'} the storage account ${name}`, response);
  });
}
