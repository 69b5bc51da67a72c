// Where to connect and as whom, as Terraform's driver lib/pq decides it. Its rarer ways are left to the CLI.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { ClientConfig } from 'pg';
import { orElse } from '../../support/errors';
import { readBytes } from '../../support/text';
import { under } from '../../terraform/root-layout';
import type { BackendContext } from '../direct/backend';
import { NotDirect } from '../direct/errors';

/** The parameters that are implemented, each with its environment variable. */
const PARAMETERS = {
  host: 'PGHOST',
  port: 'PGPORT',
  dbname: 'PGDATABASE',
  user: 'PGUSER',
  password: 'PGPASSWORD',
  sslmode: 'PGSSLMODE',
  sslrootcert: 'PGSSLROOTCERT',
  connect_timeout: 'PGCONNECT_TIMEOUT',
  application_name: 'PGAPPNAME',
};
type Parameters = Partial<Record<keyof typeof PARAMETERS, string>>;

const OTHER_VARIABLES = /^PG(HOSTADDR|SERVICE|OPTIONS|SSL(?!MODE$|ROOTCERT$)|REQUIRE|KRB|GSS|TARGET|CHANNEL)/;
const DEADLINE_SECONDS = { connect: 20, query: 120 };

export function connectionOf({ settings, env, root }: BackendContext): ClientConfig {
  const variable = Object.keys(env).find((name) => env[name] && OTHER_VARIABLES.test(name));
  if (variable) throw new NotDirect(`${variable} is not supported`);
  const fromEnv = Object.entries(PARAMETERS).flatMap(([name, variable]) =>
    env[variable] ? [[name, env[variable]]] : [],
  );
  const given: Parameters = {
    ...Object.fromEntries(fromEnv),
    ...parametersIn(settings.text('conn_str', 'PG_CONN_STR')),
  };
  const { host, port = '5432', user, dbname = user, password = '' } = given;
  if (!host || !user || !/^[\w.:-]+$/.test(host))
    throw new NotDirect('its connection does not name one host and a user');
  const home = env.HOME || homedir();
  if (!password && existsSync(env.PGPASSFILE || join(home, '.pgpass'))) throw new NotDirect('it uses a password file');
  if (existsSync(join(home, '.postgresql'))) throw new NotDirect('it may use the certificates in ~/.postgresql');
  return {
    host,
    port: Number(port),
    user,
    database: dbname,
    // Given an empty string, the driver would look for a password of its own.
    password: () => password,
    ssl: tlsOf(given, root),
    application_name: given.application_name ?? 'tfdoctor',
    connectionTimeoutMillis: 1000 * (Number(given.connect_timeout) || DEADLINE_SECONDS.connect),
    query_timeout: 1000 * DEADLINE_SECONDS.query,
  };
}

function parametersIn(connection: string | undefined): Parameters {
  if (!connection) return {};
  const pairs = orElse(undefined, () => {
    const { protocol, hostname, port, pathname, username, password, searchParams, hash } = new URL(connection);
    if (!/^postgres(ql)?:$/.test(protocol) || hash) return undefined;
    const parts = { host: hostname.replace(/^\[|\]$/g, ''), port, dbname: pathname.slice(1), user: username, password };
    return [...Object.entries(parts).map(([name, part]) => [name, decodeURIComponent(part)] as const), ...searchParams];
  });
  if (!pairs) throw new NotDirect('its connection string is not a plain postgres:// URL');
  const names = pairs.flatMap(([name, value]) => (value ? name : []));
  if (new Set(names).size < names.length || names.some((name) => !Object.hasOwn(PARAMETERS, name))) {
    throw new NotDirect('its connection string has a parameter that is not supported');
  }
  return Object.fromEntries(pairs.filter(([, value]) => value));
}

/** Unlike psql, Terraform requires TLS unless it is told otherwise. `require` checks only against a given root. */
function tlsOf({ sslmode = 'require', sslrootcert }: Parameters, root: string): ClientConfig['ssl'] {
  if (sslmode === 'disable') return false;
  if (sslmode === 'require' && !sslrootcert) return { rejectUnauthorized: false };
  if (!['require', 'verify-ca', 'verify-full'].includes(sslmode) || !sslrootcert || sslrootcert === 'system') {
    throw new NotDirect('its sslmode is supported only as disable, require, or a check against sslrootcert');
  }
  const ca = readBytes(under(root, sslrootcert));
  return sslmode === 'verify-full' ? { ca } : { ca, checkServerIdentity: () => undefined };
}
