// On Windows a provider listens on a port, so it is started with mutual TLS. That works the same on a socket file.
import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { loopbackCertificate } from '../../src/provider/certificate';
import { GrpcClient } from '../../src/provider/grpc/calls';
import { Plugin } from '../../src/provider/plugin';
import { pathOf } from '../../src/provider/protocol';
import { providerBinary } from '../support/binaries';
import { folder } from '../support/cli';

test.each([
  ['random', '2.3.0'],
  ['random', '3.9.0'],
  ['tls', '4.3.0'],
  ['kubectl', '2.1.3'],
])('%s %s answers us, and no other client', async (type, version) => {
  const [binary, temporary] = [providerBinary(type, version), folder()];
  vi.stubEnv('TMPDIR', temporary);
  onTestFinished(() => void vi.unstubAllEnvs());
  const plugin = await Plugin.start(binary, type, { kind: 'isolated' }, true);
  onTestFinished(() => plugin.stop());

  const name = readdirSync(temporary, { recursive: true, encoding: 'utf8' }).find((name) => /plugin\d+$/.test(name));
  const path = join(temporary, name);
  const tls = { path, rejectUnauthorized: false, ALPNProtocols: ['h2'] };
  for (const open of [
    () => createConnection(path),
    () => connect(tls),
    () => connect({ ...tls, ...loopbackCertificate() }),
  ]) {
    const socket = open();
    await once(socket, 'connect');
    const call = new GrpcClient(socket).call(pathOf(plugin.protocol, 'GetProviderSchema'), Buffer.of());
    await expect(call).rejects.toThrow('the connection broke');
  }
  expect(String(await plugin.call('GetProviderSchema', Buffer.of(), 30))).toContain(`${type}_`);
});
