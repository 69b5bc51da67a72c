// The addresses of one Azure cloud: a well-known one, or the one that a metadata host describes.
import { DoctorError } from '../../support/errors';
import { parseJson, stringAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import { NotDirect } from '../direct/errors';
import { unexpectedStatus } from '../direct/http-client';

export interface Cloud {
  readonly login: string;
  readonly resourceManager: string;
  /** What a token for Resource Manager is asked for. */
  readonly resourceManagerAudience: string;
  readonly storageSuffix: string;
  /** What a CI system's OIDC token is asked for. */
  readonly federationAudience: string;
}

export const STORAGE_AUDIENCE = 'https://storage.azure.com';
const FEDERATION_AUDIENCE = 'api://AzureADTokenExchange';

const wellKnown = (login: string, manager: string, storageSuffix: string, federation = ''): Cloud => ({
  login: `https://${login}`,
  resourceManager: `https://${manager}`,
  resourceManagerAudience: `https://${manager}`,
  storageSuffix,
  federationAudience: FEDERATION_AUDIENCE + federation,
});

const CLOUDS = new Map([
  ['public', wellKnown('login.microsoftonline.com', 'management.azure.com', 'core.windows.net')],
  [
    'usgovernment',
    wellKnown('login.microsoftonline.us', 'management.usgovcloudapi.net', 'core.usgovcloudapi.net', 'USGov'),
  ],
  ['china', wellKnown('login.chinacloudapi.cn', 'management.chinacloudapi.cn', 'core.chinacloudapi.cn', 'China')],
]);

export async function cloudOf(context: BackendContext): Promise<Cloud> {
  const { settings, program } = context;
  const variables = program === 'tofu' ? ['ARM_METADATA_HOST'] : ['ARM_METADATA_HOSTNAME', 'ARM_METADATA_HOST'];
  const host = settings.text('metadata_host', ...variables);
  if (host) return context.once(['azure cloud', host], () => describedBy(host, context));
  const cloud = CLOUDS.get(settings.text('environment', 'ARM_ENVIRONMENT')?.toLowerCase() || 'public');
  if (!cloud) throw new NotDirect('its "environment" is not public, usgovernment or china');
  return cloud;
}

async function describedBy(host: string, context: BackendContext): Promise<Cloud> {
  const response = await context.http().request({ url: `https://${host}/metadata/endpoints?api-version=2022-09-01` });
  if (response.status !== 200) throw unexpectedStatus('ask the "metadata_host" for its endpoints', response);
  const description = parseJson(response.body.toString());
  const login = stringAt(description, 'authentication', 'loginEndpoint')?.replace(/\/$/, '');
  const resourceManager = (stringAt(description, 'resourceManager') || `https://${host}`).replace(/\/$/, '');
  const storageSuffix = stringAt(description, 'suffixes', 'storage');
  if (!login || !storageSuffix) throw new DoctorError('the "metadata_host" does not describe an Azure cloud');
  const audience = context.program === 'tofu' ? stringAt(description, 'authentication', 'audiences', 0) : undefined;
  const known = [...CLOUDS.values()].find((cloud) => cloud.login === login);
  return {
    login,
    resourceManager,
    resourceManagerAudience: audience ?? resourceManager,
    storageSuffix,
    federationAudience: known?.federationAudience ?? FEDERATION_AUDIENCE,
  };
}
