// Chooses a proxy by Go's rules, so that a request takes the same way as Terraform's.
import { BlockList, isIP } from 'node:net';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';

export interface Proxies {
  readonly http?: string;
  readonly https?: string;
  /** The hosts to reach without a proxy, as in NO_PROXY. */
  readonly except?: string;
}

export const proxiesOf = (env: Environment): Proxies => ({
  http: env.HTTP_PROXY || env.http_proxy,
  https: env.HTTPS_PROXY || env.https_proxy,
  except: env.NO_PROXY || env.no_proxy,
});

export function proxyFor(url: URL, proxies: Proxies): URL | undefined {
  const isSecure = url.protocol === 'https:';
  const proxy = isSecure ? proxies.https : proxies.http;
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const port = url.port || (isSecure ? '443' : '80');
  const exceptions = (proxies.except ?? '').toLowerCase().split(',');
  if (!proxy || /^(localhost|::1|127(\.\d+){3})$/.test(host)) return undefined;
  if (exceptions.some((exception) => covers(exception.trim(), host, port))) return undefined;
  const address = proxy.includes('://') ? proxy : `http://${proxy}`;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) {
    throw new DoctorError('the proxy is not a valid http or https address. See HTTPS_PROXY and HTTP_PROXY.');
  }
  return new URL(address);
}

function covers(exception: string, host: string, port: string): boolean {
  if (exception === '*') return true;
  const [, network, bits] = /^(.+)\/(\d+)$/.exec(exception) ?? [];
  if (network) return isInNetwork(host, network, Number(bits));
  const [, name = exception, onlyPort] = isIP(exception) ? [] : (/^\[?(.*?)\]?:(\d+)$/.exec(exception) ?? []);
  if (!name || (onlyPort && onlyPort !== port)) return false;
  const domain = name.replace(/^\*\./, '.');
  return domain.startsWith('.') ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

function isInNetwork(host: string, network: string, bits: number): boolean {
  const version = isIP(network);
  if (!version || isIP(host) !== version || bits > (version === 4 ? 32 : 128)) return false;
  const family = version === 4 ? 'ipv4' : 'ipv6';
  const list = new BlockList();
  list.addSubnet(network, bits, family);
  return list.check(host, family);
}
