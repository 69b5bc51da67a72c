// Chooses the Entra ID identity as Terraform and OpenTofu do. The SDK's default chain reads other variables, in
// another order, and tries a managed identity unasked.
import { resolve } from 'node:path';
import { readText } from '../../support/text';
import type { BackendContext } from '../direct/backend';
import { NotDirect, SignInFailed } from '../direct/errors';

export interface Application {
  readonly tenant: string;
  readonly client: string;
}

/** Where the OIDC token comes from. With `serviceConnection` the URL is that of Azure Pipelines, else GitHub's. */
export type Federation =
  { readonly token: string } | { readonly url: string; readonly bearer: string; readonly serviceConnection?: string };

export type Identity =
  | ({ readonly kind: 'secret'; readonly secret: string } & Application)
  | ({ readonly kind: 'oidc'; readonly federation: Federation } & Application)
  | { readonly kind: 'managed'; readonly client: string; readonly endpoint: string }
  | { readonly kind: 'cli'; readonly tenant: string; readonly subscription?: string };

const INSTANCE_METADATA = 'http://169.254.169.254/metadata/identity/oauth2/token';
const SERVICE_CONNECTION = ['ARM_ADO_PIPELINE_SERVICE_CONNECTION_ID', 'ARM_OIDC_AZURE_SERVICE_CONNECTION_ID'];

export function identityOf(context: BackendContext): Identity {
  const { settings, env } = context;
  const isTofu = context.program === 'tofu';
  const usesAks = isOn(context, 'use_aks_workload_identity');
  // Terraform mixes the variables of AKS into the other ways to sign in. For OpenTofu, AKS is a way of its own.
  const aks = usesAks && !isTofu ? env : {};
  const tenant = agreed('tenant_id', [textOf(context, 'tenant_id'), aks.AZURE_TENANT_ID]);
  const client = agreed('client_id', [...textAndFile(context, 'client_id'), aks.AZURE_CLIENT_ID]);

  if (tenant && client) {
    if (textOf(context, 'client_certificate') || textOf(context, 'client_certificate_path')) {
      throw new NotDirect('it signs in with a client certificate');
    }
    const secret = agreed('client_secret', textAndFile(context, 'client_secret'));
    if (secret) return { kind: 'secret', tenant, client, secret };
    const usesOidc = isOn(context, 'use_oidc') || (usesAks && !isTofu);
    const federation = usesOidc && federationOf(context, aks.AZURE_FEDERATED_TOKEN_FILE);
    if (federation) return { kind: 'oidc', tenant, client, federation };
  }
  // For a managed identity, OpenTofu ignores the file that holds the client's id.
  if (isOn(context, 'use_msi')) return managedIdentity(context, isTofu ? textOf(context, 'client_id') : client);
  if (usesAks && isTofu) return workloadIdentity(context);
  if (settings.flag('use_cli', 'ARM_USE_CLI') === false) {
    throw new SignInFailed('cannot sign in to Azure: no credentials are set, and "use_cli" is false');
  }
  return { kind: 'cli', tenant, subscription: isTofu ? textOf(context, 'subscription_id') : undefined };
}

function federationOf(context: BackendContext, aksTokenFile: string | undefined): Federation | undefined {
  const { settings, env } = context;
  const url = textOf(context, 'oidc_request_url', 'ACTIONS_ID_TOKEN_REQUEST_URL', 'SYSTEM_OIDCREQUESTURI');
  const bearer = textOf(context, 'oidc_request_token', 'ACTIONS_ID_TOKEN_REQUEST_TOKEN', 'SYSTEM_ACCESSTOKEN');
  if (context.program === 'tofu') {
    const variables = [...SERVICE_CONNECTION, 'AZURESUBSCRIPTION_SERVICE_CONNECTION_ID'];
    const serviceConnection = settings.text('ado_service_connection_id', ...variables);
    const pipeline = env.SYSTEM_OIDCREQUESTURI;
    if (serviceConnection && pipeline && bearer) return { url: pipeline, bearer, serviceConnection };
    const token = agreed('oidc_token', textAndFile(context, 'oidc_token', 'AZURE_FEDERATED_TOKEN_FILE'));
    if (token) return { token };
    return url && bearer ? { url, bearer } : undefined;
  }
  const token = agreed('oidc_token', [...textAndFile(context, 'oidc_token'), fileText(context, aksTokenFile)]);
  if (token) return { token };
  const serviceConnection = settings.text('ado_pipeline_service_connection_id', ...SERVICE_CONNECTION);
  return url && bearer ? { url, bearer, serviceConnection } : undefined;
}

function managedIdentity(context: BackendContext, client: string): Identity {
  const { env } = context;
  const endpoint = textOf(context, 'msi_endpoint');
  // App Service, Azure Arc and Cloud Shell each have a protocol of their own.
  if (env.MSI_ENDPOINT || env.IDENTITY_ENDPOINT || (endpoint && context.program === 'tofu')) {
    throw new NotDirect('it signs in with a managed identity that is not that of a virtual machine');
  }
  return { kind: 'managed', client, endpoint: endpoint || INSTANCE_METADATA };
}

function workloadIdentity(context: BackendContext): Identity {
  const { AZURE_TENANT_ID: tenant, AZURE_CLIENT_ID: client, AZURE_FEDERATED_TOKEN_FILE: file } = context.env;
  if (tenant && client && file) return { kind: 'oidc', tenant, client, federation: { token: fileText(context, file) } };
  throw new SignInFailed(
    'cannot sign in to Azure: workload identity needs AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_FEDERATED_TOKEN_FILE',
  );
}

const variableOf = (name: string): string => `ARM_${name.toUpperCase()}`;

const isOn = ({ settings }: BackendContext, name: string): boolean => settings.flag(name, variableOf(name)) ?? false;

const textOf = ({ settings }: BackendContext, name: string, ...moreVariables: string[]): string =>
  settings.text(name, variableOf(name), ...moreVariables)?.trim() ?? '';

const fileText = ({ root }: BackendContext, file: string | undefined): string =>
  file ? readText(resolve(root, file)).trim() : '';

const textAndFile = (context: BackendContext, name: string, ...fileVariables: string[]): string[] => [
  textOf(context, name),
  fileText(context, textOf(context, `${name}_file_path`, ...fileVariables)),
];

/** A value may be given in several places, as long as they say the same. */
function agreed(name: string, values: readonly (string | undefined)[]): string {
  const [value = '', other] = new Set(values.filter(Boolean));
  if (other) throw new SignInFailed(`cannot sign in to Azure: "${name}" is given twice, with different values`);
  return value;
}
