// What a server on loopback needs to pass for a cloud's: a certificate, and a way to it under the cloud's names.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { httpClient } from '../../../src/store/direct/http-client';
import { Settings } from '../../../src/store/direct/settings';
import { remember } from '../../../src/support/collections';
import { folder } from '../cli';
import { listen } from '../loopback';

export function selfSigned(...names) {
  const dir = folder();
  const [certFile, keyFile] = [join(dir, 'cert.pem'), join(dir, 'key.pem')];
  const alternatives = ['IP:127.0.0.1', ...names.map((name) => `DNS:${name}`)];
  const request = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=stand-in'.split(' ');
  const files = ['-out', certFile, '-keyout', keyFile];
  execFileSync('openssl', [...request, '-addext', `subjectAltName=${alternatives}`, ...files], { stdio: 'ignore' });
  return { certFile, keyFile, cert: readFileSync(certFile), key: readFileSync(keyFile) };
}

/** A proxy that leads only to the given ports of loopback, by host name. */
export async function tunnel(ports) {
  const sockets = new Set();
  const { server, port: ownPort } = await listen();
  server.on('connect', ({ url }, client) => {
    const port = ports[url.replace(/:443$/, '')];
    client.on('error', () => {});
    if (!port) return client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    const target = connect(port, '127.0.0.1', () => {
      client.write('HTTP/1.1 200 OK\r\n\r\n');
      client.pipe(target).pipe(client);
    });
    target.on('error', () => client.destroy());
    client.on('close', () => target.destroy());
    sockets.add(client);
  });
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { url: `http://127.0.0.1:${ownPort}`, stop };
}

/** A backend's context in which every request goes to `server`, whose Host header says where it was meant to go. */
export function contextAt(
  server,
  { type, settings, env = {}, program = 'terraform', root = folder(), run = new Map() },
) {
  const client = httpClient({ firstWait: 1 }, {});
  const request = ({ url, headers, ...rest }) => {
    const { host, pathname, search } = new URL(url);
    return client.request({ ...rest, url: `http://${server.host}${pathname}${search}`, headers: { ...headers, host } });
  };
  const fullEnv = { HOME: root, ...env };
  return {
    type,
    settings: new Settings(settings, fullEnv),
    env: fullEnv,
    root,
    program,
    http: () => ({ request }),
    once: (key, make) => remember(run, JSON.stringify(key), make),
  };
}
