// State backends on loopback.
import { text } from 'node:stream/consumers';
import { listen } from './loopback';
import { minio } from './rigs/aws-servers';

/** Each path holds one state. `onRequest` may answer in the server's place, by returning a status. */
export async function httpBackend() {
  const [states, locks] = [new Map(), new Map()];
  const hooks = {};
  const { server, port } = await listen(async (request, response) => {
    const [path, body, { method }] = [request.url.replace(/\?.*/, ''), await text(request), request];
    const status = hooks.onRequest?.(method, path);
    if (status) return response.writeHead(status).end();
    if (method === 'GET') return response.writeHead(states.has(path) ? 200 : 404).end(states.get(path));
    if (method === 'LOCK' && locks.has(path)) return response.writeHead(423).end(locks.get(path));
    if (method === 'LOCK') locks.set(path, body);
    if (method === 'UNLOCK') locks.delete(path);
    if (method === 'POST') states.set(path, body);
    response.end();
  });
  const settings = (name) => {
    const address = `http://127.0.0.1:${port}/${name}`;
    return `address = "${address}"\nlock_address = "${address}"\nunlock_address = "${address}"`;
  };
  return { type: 'http', settings, states, hooks, env: {}, stop: () => server.close() };
}

export async function s3Backend() {
  const { url, env, stop } = await minio();
  const settings = (name) => `
    bucket = "states"
    key = "${name}/terraform.tfstate"
    region = "us-east-1"
    endpoints = { s3 = "${url}" }
    use_lockfile = true
    use_path_style = true
    skip_credentials_validation = true
    skip_requesting_account_id = true
    skip_metadata_api_check = true`;
  return { type: 's3', settings, env, stop };
}
