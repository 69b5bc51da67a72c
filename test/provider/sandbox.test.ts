import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { canCutNetwork, startSandboxed } from '../../src/provider/sandbox';

async function serverPort() {
  const server = createServer((_, response) => response.end('reached')).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close().closeAllConnections());
  await once(server, 'listening');
  return server.address().port;
}

/** What a program started in place of a provider sees. */
async function seenFrom(isolation, ports) {
  const folder = mkdtempSync(join(tmpdir(), 'sandbox-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const program = `#!${process.execPath}
    const get = (port) => fetch('http://127.0.0.1:' + port).then((reply) => reply.text(), () => 'cut off');
    Promise.all([${ports}].map(get)).then((replies) => {
      console.log(JSON.stringify({ replies, cwd: process.cwd(), given: process.env.GIVEN, path: process.env.PATH }));
      process.exit();
    });`;
  writeFileSync(join(folder, 'program'), program, { mode: 0o755 });
  const { child, stop } = startSandboxed(join(folder, 'program'), isolation);
  const [output] = await Promise.all([text(child.stdout), once(child, 'close')]);
  stop();
  return JSON.parse(output);
}

test.runIf(canCutNetwork())('an isolated provider reaches the bridged server and no other', async () => {
  const [bridged, other] = [await serverPort(), await serverPort()];
  const isolation = { kind: 'isolated', ports: [bridged], env: { GIVEN: 'yes' }, cwd: '/' };
  expect(await seenFrom(isolation, [bridged, other])).toEqual({
    replies: ['reached', 'cut off'],
    cwd: '/',
    given: 'yes',
  });
});

test.skipIf(process.platform === 'win32')("a live provider has the user's network and environment", async () => {
  const seen = await seenFrom({ kind: 'live', env: { PATH: '/users/own' }, cwd: '/' }, [await serverPort()]);
  expect(seen).toEqual({ replies: ['reached'], cwd: '/', path: '/users/own' });
});
