// Tells apart the states that are reached through the CLI, so that no two of them share a backup folder.
import { realpathSync } from 'node:fs';
import { bareUrl } from '../../support/credentials';
import type { Environment } from '../../support/environment';
import { type JsonObject, stringAt } from '../../support/json';

/** What the key leaves out. A password is not among them, so a new one does not lose the backups. */
const SETTINGS =
  /^(address|workspace_key_prefix|endpoints?|storage_custom_endpoint|region|environment|metadata_host|table_name|datacenter|host|config_(paths?|context|context_cluster))$/;
const VARIABLES: Readonly<Record<string, RegExp>> = {
  cloud: /^TF_CLOUD_(HOSTNAME|ORGANIZATION)$/,
  consul: /^CONSUL_(HTTP_ADDR|NAMESPACE)$/,
  http: /^TF_HTTP_ADDRESS$/,
  kubernetes: /^KUBE_(HOST|NAMESPACE|CTX|CTX_CLUSTER|CONFIG_PATHS?)$/,
  pg: /^PG(HOST|HOSTADDR|PORT|DATABASE|SERVICE|_SCHEMA_NAME|_TABLE_NAME)$/,
  s3: /^AWS_(ENDPOINT_URL(_S3)?|S3_ENDPOINT)$/,
};

/** A path may be relative to the root, and a kubeconfig may lead to any cluster. */
const NAMED_BY_ROOT = ['local', 'kubernetes'];

export function backendIdentity(type: string, settings: JsonObject, env: Environment, root: string): unknown[] {
  const matching = (values: object, names: RegExp | undefined): string[] =>
    Object.entries(values)
      .flatMap(([name, value]) => (value && names?.test(name) ? `${name}=${JSON.stringify(value, withoutNulls)}` : []))
      .sort();
  return [
    matching(settings, SETTINGS),
    matching(env, VARIABLES[type]),
    type === 'pg' && databaseOf(stringAt(settings, 'conn_str') ?? env.PG_CONN_STR ?? ''),
    NAMED_BY_ROOT.includes(type) && realpathSync(root),
  ];
}

/** `init` records a null for each setting that is not given. */
const withoutNulls = (_: string, value: unknown): unknown => value ?? undefined;

/** A connection string is a URL, or words such as `host=db dbname=states`. */
const databaseOf = (connection: string): string[] => [
  connection.includes('://') ? bareUrl(connection) : '',
  ...(connection.match(/\b(host|hostaddr|port|dbname|service)\s*=\s*[^\s&]+/g) ?? []),
];
