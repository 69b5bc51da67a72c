import type { Environment } from '../../support/environment';

/** The settings that say where a state is, across all backends, outermost first. None of them is a credential. */
const PLACE_SETTINGS = [
  'hostname',
  'organization',
  'storage_account_name',
  'container_name',
  'bucket',
  'namespace',
  'address',
  'prefix',
  'key',
  'path',
  'schema_name',
  'secret_suffix',
];

/** The backup folders of version 0.1 are named by the key, so it must come out as it did there. */
const bareUrl = (url: string): string => url.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '');

export function backendKey(type: string, settings: Readonly<Record<string, unknown>>, env: Environment): string {
  const place = {
    ...settings,
    address: settings.address ?? (type === 'http' ? env.TF_HTTP_ADDRESS : undefined),
  } as typeof settings;
  const { name, prefix } = ([settings.workspaces].flat()[0] ?? {}) as typeof settings;
  return [...PLACE_SETTINGS.map((setting) => place[setting]), name, prefix]
    .flatMap((value) => (typeof value === 'string' && value ? bareUrl(value) : []))
    .join('/');
}
