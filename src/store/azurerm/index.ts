// The azurerm backend: one blob for each workspace.
import { createHash } from 'node:crypto';
import type { ContainerClient } from '@azure/storage-blob';
import { DoctorError } from '../../support/errors';
import type { BackendContext, Connect } from '../direct/backend';
import { ListingDenied } from '../direct/errors';
import { type Account, accountOf } from './account';
import { type BlobOptions, blobState } from './blob-state';
import { cloudOf } from './cloud';
import { failure, statusOf } from './failures';
import { storageTransport } from './transport';

const SETTINGS = `
  storage_account_name container_name key snapshot environment metadata_host resource_group_name subscription_id
  lookup_blob_endpoint access_key sas_token use_azuread_auth tenant_id client_id client_id_file_path client_secret
  client_secret_file_path client_certificate client_certificate_path client_certificate_password use_oidc oidc_token
  oidc_token_file_path oidc_request_url oidc_request_token ado_pipeline_service_connection_id ado_service_connection_id
  use_msi msi_endpoint use_cli use_aks_workload_identity timeout_seconds customer_provided_key encryption_scope`;

export const connect: Connect = async (context) => {
  const { settings } = context;
  settings.allowOnly(SETTINGS.trim().split(/\s+/));
  const accountName = settings.required('storage_account_name');
  // It becomes part of a host name, to which credentials are sent.
  if (!/^[a-z0-9]+$/i.test(accountName)) {
    throw new DoctorError('the backend\'s "storage_account_name" may hold only letters and digits');
  }
  const containerName = settings.required('container_name');
  const key = settings.required('key');
  const options = blobOptions(context);
  const cloud = await cloudOf(context);
  const account = await accountOf(context, cloud, accountName);
  const container = await containerClient(context, account, accountName, containerName);
  const workspacePrefix = `${key}env:`;

  return {
    async workspaces() {
      const names: string[] = [];
      try {
        for await (const { name } of container.listBlobsFlat({ prefix: workspacePrefix })) {
          names.push(name.slice(workspacePrefix.length));
        }
      } catch (error) {
        throw failure('list the workspaces', error, statusOf(error) === 403 ? ListingDenied : DoctorError);
      }
      return [...new Set(['default', ...names.filter((name) => name && !name.includes('/')).sort()])];
    },
    state(workspace) {
      const name = workspace === 'default' ? key : workspacePrefix + workspace;
      return {
        identity: [cloud.storageSuffix, accountName, containerName, name],
        ...blobState(container, name, options),
      };
    },
  };
};

function blobOptions({ settings, program }: BackendContext): BlobOptions {
  const tofuSetting = (name: string, variable: string): string | undefined =>
    settings.text(name, ...(program === 'tofu' ? [variable] : [])) || undefined;
  const encryptionKey = tofuSetting('customer_provided_key', 'ARM_CUSTOMER_PROVIDED_KEY');
  return {
    takesSnapshot: settings.flag('snapshot', 'ARM_SNAPSHOT') ?? false,
    // OpenTofu spells the variable this way.
    encryptionScope: tofuSetting('encryption_scope', 'ARM_ENCYRPTION_SCOPE'),
    customerProvidedKey: encryptionKey
      ? {
          encryptionKey,
          encryptionKeySha256: createHash('sha256').update(encryptionKey, 'base64').digest('base64'),
          encryptionAlgorithm: 'AES256',
        }
      : undefined,
  };
}

async function containerClient(
  context: BackendContext,
  { endpoint, access }: Account,
  accountName: string,
  containerName: string,
): Promise<ContainerClient> {
  const sdk = await import('./sdk');
  const url = `${endpoint}/${encodeURIComponent(containerName)}`;
  const options = { httpClient: storageTransport(context.http()), retryOptions: { maxTries: 1 } };
  if ('sas' in access) return new sdk.ContainerClient(`${url}?${access.sas}`, undefined, options);
  const credential = 'key' in access ? new sdk.StorageSharedKeyCredential(accountName, access.key) : access.tokens;
  return new sdk.ContainerClient(url, credential, options);
}
