import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Crashes } from '../../src/plan/proxy/crashes';
import { Plugin } from '../../src/provider/plugin';
import { folder } from '../support/cli';

/** A provider that answers every call by running `code`. */
async function providerThat(code) {
  const program = join(folder(), 'program');
  const source = `#!${process.execPath}
    const socket = process.env.TMPDIR + '/socket';
    require('http2').createServer()
      .on('stream', (stream, headers) => headers[':path'].includes('Stdio') || (() => { ${code} })())
      .listen(socket, () => console.log('1|6|unix|' + socket + '|grpc'));`;
  writeFileSync(program, source, { mode: 0o755 });
  const plugin = await Plugin.start(program, 'acme', { kind: 'isolated' });
  onTestFinished(() => plugin.stop());
  return plugin.call('ReadResource', Buffer.of(), 10).catch((error) => error);
}

test.each([
  ["process.kill(process.pid, 'SIGKILL')", 0],
  ["process.kill(process.pid, 'SIGTERM')", 0],
  ["process.kill(process.pid, 'SIGSEGV')", 1],
  ['process.exit(1)', 1],
])('a death by %s that no call repeats counts as %d crashes', async (code, count) => {
  const crashes = new Crashes(10);
  crashes.record(await providerThat(code));
  expect(crashes.unattributed).toHaveLength(count);
});

test("a refusal for size names the limit, without the provider's words", async () => {
  const { reason } = await providerThat(
    "stream.respond({ 'grpc-status': '8', 'grpc-message': 'hunter2' }, { endStream: true })",
  );
  expect(reason).toBe(
    'the provider refused the call (gRPC status 8: it is too large, and old providers take only 4 MiB)',
  );
});
