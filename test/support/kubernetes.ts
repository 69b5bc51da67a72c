// A Kubernetes API on loopback. It has no nodes or controllers, so objects are stored but nothing runs.
import { generateKeyPairSync } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { request } from 'node:https';
import { type AddressInfo, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { install } from './binaries';
import { folder, start } from './processes';

const TOKEN = 'made-up-token';

async function freePorts(count: number) {
  const servers = Array.from({ length: count }, () => createServer().listen(0, '127.0.0.1'));
  await Promise.all(servers.map((server) => once(server, 'listening')));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), 'close')));
  return ports;
}

const flags = (values: object) => Object.entries(values).map(([name, value]) => `--${name}=${value}`);

export async function startKubernetes() {
  const etcdBinary = join(install('etcd', '3.4.16'), 'bin/etcd');
  const apiBinary = join(install('kubernetes-server', '1.21.2'), 'bin/kube-apiserver');
  const [clientPort, peerPort, port] = await freePorts(3);
  const [etcdUrl, server] = [`http://127.0.0.1:${clientPort}`, `https://127.0.0.1:${port}`];
  const { privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const cwd = folder({
    'signing.key': privateKey.export({ type: 'pkcs1', format: 'pem' }),
    'tokens.csv': `${TOKEN},admin,1,"system:masters"\n`,
  });
  const etcdFlags = flags({
    'listen-client-urls': etcdUrl,
    'advertise-client-urls': etcdUrl,
    'listen-peer-urls': `http://127.0.0.1:${peerPort}`,
  });
  const apiFlags = flags({
    'etcd-servers': etcdUrl,
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': port,
    'cert-dir': 'certs',
    'token-auth-file': 'tokens.csv',
    'authorization-mode': 'AlwaysAllow',
    'service-cluster-ip-range': '10.96.0.0/24',
    'service-account-key-file': 'signing.key',
    'service-account-signing-key-file': 'signing.key',
    'service-account-issuer': server,
    'endpoint-reconciler-type': 'none',
    'disable-admission-plugins': 'ServiceAccount',
  });
  const programs = [start(etcdBinary, etcdFlags, { cwd }), start(apiBinary, apiFlags, { cwd })];

  async function stop() {
    for (const { child } of programs) child.kill('SIGKILL');
    await Promise.allSettled(programs.map(({ done }) => done));
  }

  /** The status of a GET, or of a POST if there is a body. 0 if nothing answers. */
  const send = (path: string, body?: object) =>
    new Promise((finish) => {
      const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
      request(server + path, { method: body ? 'POST' : 'GET', headers, rejectUnauthorized: false })
        .on('response', (response) => finish(response.resume().statusCode))
        .on('error', () => finish(0))
        .end(body && JSON.stringify(body));
    });

  async function waitFor(path: string) {
    const deadline = Date.now() + 90_000;
    while ((await send(path)) !== 200) {
      if (Date.now() > deadline || programs.some(({ child }) => child.exitCode !== null)) {
        await stop();
        throw new Error(`${path} never answered:\n${programs.map(({ output }) => output().stderr.slice(-2000))}`);
      }
      await sleep(250);
    }
  }
  await waitFor('/readyz');
  await waitFor('/api/v1/namespaces/default');

  const kubeconfig = join(cwd, 'kubeconfig');
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    clusters: [{ name: 'test', cluster: { server, 'insecure-skip-tls-verify': true } }],
    users: [{ name: 'test', user: { token: TOKEN } }],
    contexts: [{ name: 'test', context: { cluster: 'test', user: 'test' } }],
    'current-context': 'test',
  };
  writeFileSync(kubeconfig, JSON.stringify(config));
  return { kubeconfig, send, waitFor, stop };
}
