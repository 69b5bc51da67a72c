// A server for the http backend that is as strict as GitLab, and has its addresses.
import { createHash } from 'node:crypto';
import { standIn } from '../loopback';

const LOCK_FIELDS = ['ID', 'Operation', 'Info', 'Who', 'Version', 'Created', 'Path'];
const basic = (user) => `Basic ${btoa(`${user}:made-up-password`)}`;

export async function httpRig() {
  const [versions, locks] = [new Map(), new Map()];
  const put = (name, text) => void versions.set(name, [...(versions.get(name) ?? []), text]);
  const get = (name) => versions.get(name)?.at(-1);

  function answer({ method, url, headers, body: bytes }) {
    const body = String(bytes);
    const [, name, part, serial] = /state\/([^/]+)(?:\/(lock|versions)(?:\/(\d+))?)?$/.exec(url.pathname);
    if (![basic('writer'), basic('reader')].includes(headers.authorization)) return [401];
    if (method === 'GET') {
      const found = part ? versions.get(name)?.find((text) => JSON.parse(text).serial === Number(serial)) : get(name);
      return found === undefined ? [404] : [200, found];
    }
    if (headers.authorization !== basic('writer')) return [403];
    if (body && headers['content-md5'] !== createHash('md5').update(body).digest('base64')) return [400];
    const heldId = locks.has(name) ? JSON.parse(locks.get(name)).ID : null;
    if (!part) return url.searchParams.get('ID') === heldId ? [200, put(name, body)] : [409];
    // Terraform's `force-unlock` sends no body.
    if (method === 'DELETE') return body && JSON.parse(body).ID !== heldId ? [409] : [200, void locks.delete(name)];
    if (!LOCK_FIELDS.every((field) => field in JSON.parse(body))) return [400];
    return heldId ? [409, locks.get(name)] : [200, void locks.set(name, body)];
  }

  const { url, requests, hooks, stop } = await standIn(answer);
  return {
    type: 'http',
    env: { TF_HTTP_USERNAME: 'writer', TF_HTTP_PASSWORD: 'made-up-password' },
    settings(name) {
      const address = `${url}/api/v4/projects/1/terraform/state/${name}`;
      const locking = { lock_address: `${address}/lock`, unlock_address: `${address}/lock` };
      return { address, ...locking, lock_method: 'POST', unlock_method: 'DELETE', retry_wait_min: 0 };
    },
    put,
    get,
    isLocked: (name) => locks.has(name),
    readOnly: { env: { TF_HTTP_USERNAME: 'reader' } },
    hasVersions: true,
    hooks,
    requests,
    stop,
  };
}
