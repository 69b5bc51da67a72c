// State backends on loopback.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { install } from './binaries';
import { folder, until } from './cli';

async function listen(handler) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: server.address().port };
}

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
  const { server, port } = await listen();
  await once(server.close(), 'close');
  const data = folder();
  mkdirSync(join(data, 'states'));
  const keys = { user: 'made-up-user', password: 'made-up-password' };
  const minio = spawn(
    join(install('minio-server', '2025.01.20.14.49.07'), 'bin/minio'),
    ['server', data, '--address', `127.0.0.1:${port}`, '--quiet'],
    {
      stdio: 'ignore',
      env: {
        HOME: folder(),
        MINIO_ROOT_USER: keys.user,
        MINIO_ROOT_PASSWORD: keys.password,
        MINIO_BROWSER: 'off',
        MINIO_UPDATE: 'off',
      },
    },
  );
  await until(
    () =>
      fetch(`http://127.0.0.1:${port}/minio/health/cluster`).then(
        ({ ok }) => ok,
        () => false,
      ),
    'MinIO',
  );
  const settings = (name) => `
    bucket = "states"
    key = "${name}/terraform.tfstate"
    region = "us-east-1"
    endpoints = { s3 = "http://127.0.0.1:${port}" }
    use_lockfile = true
    use_path_style = true
    skip_credentials_validation = true
    skip_requesting_account_id = true
    skip_metadata_api_check = true`;
  const env = { AWS_ACCESS_KEY_ID: keys.user, AWS_SECRET_ACCESS_KEY: keys.password };
  return { type: 's3', settings, env, stop: () => minio.kill() && once(minio, 'close') };
}
