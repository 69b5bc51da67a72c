// HCP Terraform and Terraform Enterprise, as a `cloud` block or the `remote` backend names them.
import { DoctorError } from '../../support/errors';
import type { Connect } from '../direct/backend';
import { openApi } from './api';
import { comparableHost } from './cli-configuration';
import { workspaceState } from './workspace-state';
import { cloudMapping, remoteMapping } from './workspaces';

export const connect: Connect = async (context) => {
  const { settings, program } = context;
  settings.allowOnly(['hostname', 'organization', 'token', 'workspaces']);
  const isCloud = context.type === 'cloud';
  const variables = (name: string): string[] => (isCloud ? [name] : []);
  // OpenTofu has no default host.
  const hostname =
    program === 'tofu'
      ? settings.required('hostname', ...variables('TF_CLOUD_HOSTNAME'))
      : settings.text('hostname', ...variables('TF_CLOUD_HOSTNAME')) || 'app.terraform.io';
  const host = comparableHost(hostname);
  if (!host) throw new DoctorError('the backend\'s "hostname" is not the name of a host');
  const organization = settings.required('organization', ...variables('TF_CLOUD_ORGANIZATION'));
  const mapping = isCloud ? cloudMapping(context) : remoteMapping(context);
  const api = await openApi(context, host);
  return {
    workspaces: () => mapping.list(api, organization),
    state: (workspace) => workspaceState(api, organization, mapping.remoteName(workspace)),
  };
};
