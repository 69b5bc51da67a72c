// The connections of one HTTP client: which proxy they go through, and which certificates they trust.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { Agent } from 'node:http';
import { delimiter, join } from 'node:path';
import { remember } from '../../support/collections';
import type { Environment } from '../../support/environment';
import { attempt, orElse } from '../../support/errors';
import { type Proxies, proxiesOf, proxyFor } from './proxy';

export interface ConnectionOptions {
  /** Certificates in PEM, to trust in place of the usual ones. */
  readonly ca?: string;
  /** The same, from a file. */
  readonly caFile?: string;
  /** The client's own certificate and key, in PEM. */
  readonly cert?: string;
  readonly key?: string;
  /** Accept any certificate. */
  readonly insecure?: boolean;
  /** Default: those of the environment. `{}` is no proxy at all. */
  readonly proxies?: Proxies;
}

/** Where Linux systems keep the certificates that Terraform trusts. Node by itself trusts only its own list. */
const SYSTEM_BUNDLES = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/ca-bundle.pem',
  '/etc/ssl/cert.pem',
];

export function agentsFor(options: ConnectionOptions, env: Environment): (url: URL) => Promise<Agent> {
  const agents = new Map<string, Promise<Agent>>();
  return async (url) => {
    const proxy = proxyFor(url, options.proxies ?? proxiesOf(env));
    return remember(agents, `${url.protocol} ${proxy}`, () => newAgent(url.protocol === 'https:', proxy, options, env));
  };
}

async function newAgent(
  isSecure: boolean,
  proxy: URL | undefined,
  options: ConnectionOptions,
  env: Environment,
): Promise<Agent> {
  const tls = isSecure || proxy?.protocol === 'https:' ? tlsOptions(options, env) : {};
  const settings = { keepAlive: true, ...tls };
  if (!proxy) return new (isSecure ? (require('node:https') as typeof import('node:https')).Agent : Agent)(settings);
  const { HttpProxyAgent, HttpsProxyAgent } = await import('./proxy-sdk');
  if (!isSecure) return new HttpProxyAgent(proxy, settings);
  const agent = new HttpsProxyAgent(proxy, settings);
  // The agent applies its own options only to the connection with the proxy, and not to the tunnel within it.
  const connect = agent.connect.bind(agent);
  agent.connect = (request, target) => connect(request, { ...target, ...tls });
  return agent;
}

function tlsOptions({ ca, caFile, cert, key, insecure }: ConnectionOptions, env: Environment) {
  // Loaded on demand, because plain http needs none of it.
  const { createSecureContext, rootCertificates } = require('node:tls') as typeof import('node:tls');
  const own = caFile ? attempt(`read the certificates in ${caFile}`, () => readFileSync(caFile, 'utf8')) : ca;
  const context = { ca: own ?? usualCertificates(env, rootCertificates), cert, key };
  // Made once, because parsing a bundle for each connection is slow.
  const secureContext = attempt("use the backend's certificate and key", () => createSecureContext(context));
  return { secureContext, rejectUnauthorized: !insecure };
}

/** As in Go, a file that cannot be read is passed over, and only both variables together replace the system's. */
function usualCertificates(env: Environment, builtIn: readonly string[]): string[] {
  const read = (file: string | undefined): string[] => (file ? orElse([], () => [readFileSync(file, 'utf8')]) : []);
  const bundle = SYSTEM_BUNDLES.find(existsSync);
  const ofSystem = env.SSL_CERT_FILE && env.SSL_CERT_DIR ? [] : bundle ? read(bundle) : builtIn;
  return [...ofSystem, ...[env.SSL_CERT_FILE, env.NODE_EXTRA_CA_CERTS, ...filesIn(env.SSL_CERT_DIR)].flatMap(read)];
}

const filesIn = (folders = ''): string[] =>
  folders.split(delimiter).flatMap((folder) => orElse([], () => readdirSync(folder)).map((name) => join(folder, name)));
