import { setImmediate as turn } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Crashes } from '../../src/plan/proxy/crashes';
import { Supervisor } from '../../src/plan/proxy/supervisor';
import { PluginDied } from '../../src/provider/plugin';

const panicIn = (frame) => `panic: oops\n\ngoroutine 1 [running]:\nacme.${frame}(0x1)\n\t/a/b.go:1 +0x1\n`;

/** A message says what the call does, and after how many turns of the event loop. */
function supervised(mostRestarts = 1000) {
  const [crashes, sent] = [new Crashes(mostRestarts), []];
  async function launch() {
    let die = (_death) => {};
    const death = new Promise((resolve) => (die = resolve));
    const end = (output, wasStopped = false) => {
      plugin.isAlive = false;
      die(new PluginDied(output, false, wasStopped));
    };
    let isDoomed = false;
    async function serve(message) {
      const [kind, turns] = String(message).split(' ');
      sent.push(kind);
      if (isDoomed) end(panicIn('late'));
      for (let left = Number(turns); left > 0; left--) await turn();
      if (kind === 'guilty') end(panicIn('read'));
      isDoomed ||= kind === 'late';
      return plugin.isAlive ? message : Promise.reject(await death);
    }
    const call = (_method, message) => Promise.race([serve(message), death.then((error) => Promise.reject(error))]);
    const plugin = { isAlive: true, death, call, stop: () => end('', true) };
    return plugin;
  }
  const supervisor = new Supervisor(launch, 10, crashes);
  const send = (text, method = 'ReadResource') =>
    supervisor.call(method, Buffer.from(text)).then(
      () => 'passed',
      (error) => error.kind,
    );
  return { send, crashes, sent };
}

test('whatever the timing, exactly the guilty calls are convicted', async () => {
  const kind = fc.constantFrom('healthy', 'healthy', 'guilty', 'late');
  const calls = fc.array(fc.record({ kind, after: fc.nat(12), turns: fc.nat(4) }), { maxLength: 15 });
  await fc.assert(
    fc.asyncProperty(calls, async (planned) => {
      const { send } = supervised();
      const results = planned.map(async ({ kind, after, turns }) => {
        for (let left = after; left > 0; left--) await turn();
        return send(`${kind} ${turns}`);
      });
      expect(await Promise.all(results)).toEqual(planned.map(({ kind }) => (kind === 'guilty' ? 'panic' : 'passed')));
    }),
    { seed: 1, numRuns: 200 },
  );
});

test('a crash is unattributed only if no call was convicted of one like it', async () => {
  const { send, crashes } = supervised();
  for (const text of ['late 0', 'healthy 0', 'guilty 0']) await send(text);
  expect(crashes.unattributed.map(({ output }) => output)).toEqual([panicIn('late')]);
});

test('an ephemeral resource is never opened twice', async () => {
  const { send, sent } = supervised();
  expect(await Promise.all([send('secret 3', 'OpenEphemeralResource'), send('guilty 1')])).toEqual([
    'abandoned',
    'panic',
  ]);
  expect(sent.filter((kind) => kind === 'secret')).toHaveLength(1);
});

test('past the limit of restarts, calls are abandoned and not convicted', async () => {
  const { send } = supervised(1);
  expect([await send('guilty 0'), await send('guilty 0'), await send('healthy 0')]).toEqual([
    'panic',
    'panic',
    'abandoned',
  ]);
});
