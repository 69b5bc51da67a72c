// Runs under Wine. It starts a proxy and calls it from a child process, then leaves it open until the file `go` exists.
import { execFile } from 'node:child_process';
import { existsSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { promisify } from 'node:util';
import { startProxy } from '../../src/plan/proxy/proxy';
import { GrpcClient } from '../../src/provider/grpc/calls';
import { Plugin } from '../../src/provider/plugin';

async function call(port: number) {
  const client = new GrpcClient(createConnection(port, '127.0.0.1'));
  console.log(String(await client.call('/tfplugin6.Provider/GetProviderSchema', Buffer.of())));
  client.close();
}

async function serve() {
  const pool = { schemas: { protocol: 6, trimmed: () => ({ schemas: Buffer.from('answered') }) } };
  const proxy = await startProxy([{ addresses: ['acme'], pool, answers: {} }] as never);
  const port = JSON.parse(proxy.env.TF_REATTACH_PROVIDERS).acme.Addr.String.split(':')[1];
  console.log((await promisify(execFile)(process.execPath, [__filename, 'call', port])).stdout);
  writeFileSync(`port-${port}`, '');
  setInterval(() => existsSync('go') && process.exit(), 100);
}

/** Node itself plays a provider that takes no notice of our certificate. */
async function start() {
  writeFileSync('provider.js', "console.log('1|6|tcp|127.0.0.1:9|grpc|'); setTimeout(() => {}, 10_000)");
  const env = { NODE_OPTIONS: '--require ./provider.js' };
  await Plugin.start(process.execPath, 'acme', { kind: 'live', env, cwd: '.' });
}

const [, , task, port] = process.argv;
({ call, serve, start })[task as 'call'](Number(port)).catch((error) => console.log(error.message));
