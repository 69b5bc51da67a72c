import { bareUrl, withoutPathToken } from '../../support/credentials';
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

export interface BackendKeys {
  /** Where in the backend the state is. It holds no credential. */
  readonly key: string;
  /** The key as version 0.1 made it, to find its backup folders by. It may hold a credential, and is never shown. */
  readonly releasedKey: string;
}

/** In an address with no login, port or query, an `@` is part of the state's name. */
const PLAIN_ADDRESS = /^\w+:\/\/[^:?#@/]*\/[^:?#]*$/;

export function backendKeys(type: string, settings: Readonly<Record<string, unknown>>, env: Environment): BackendKeys {
  const place = {
    ...settings,
    address: settings.address ?? (type === 'http' ? env.TF_HTTP_ADDRESS : undefined),
  } as typeof settings;
  const { name, prefix } = ([settings.workspaces].flat()[0] ?? {}) as typeof settings;
  const parts = [...PLACE_SETTINGS.map((setting) => place[setting]), name, prefix].flatMap((value) =>
    typeof value === 'string' && value ? value : [],
  );
  return {
    key: parts.map((part) => (PLAIN_ADDRESS.test(part) ? withoutPathToken(part) : bareUrl(part))).join('/'),
    releasedKey: parts.map((part) => part.replace(/\/\/[^/]*@/, '//').replace(/[?#].*/s, '')).join('/'),
  };
}
