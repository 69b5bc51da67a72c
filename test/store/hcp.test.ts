import { afterEach, expect, test } from 'vitest';
import { ListingDenied } from '../../src/store/direct/errors';
import { newLockInfo } from '../../src/store/direct/lock-info';
import { connect } from '../../src/store/hcp';
import { LockHeld, Unwritten } from '../../src/store/store';
import { standIn } from '../support/loopback';
import { hcpTerraform } from '../support/rigs/hcp';
import { contextAt } from '../support/rigs/stand-in';

const NEW = Buffer.from(`{"version": 4, "serial": 2, "lineage": "l", "resources": [], "outputs": {
  "big": {"value": 12345678901234567890123, "type": "number"},
  "key": {"value": "é", "type": "string", "sensitive": true}}}`);

const servers = [];
afterEach(() => servers.pop().stop());

async function start(options) {
  const hcp = hcpTerraform(options);
  const server = await standIn(hcp.answer);
  servers.push(server);
  const open = (workspaces, { type = 'cloud', env, organization = 'acme' } = {}) =>
    connect(contextAt(server, { type, env, settings: { hostname: 'hcp.test', organization, token: 't', workspaces } }));
  hcp.put('app', 'old');
  return { hcp, server, open, state: (await open({ name: 'app' })).state('default') };
}

test.each([
  ['cloud', { name: 'app' }, {}, ['app']],
  ['cloud', undefined, { TF_WORKSPACE: 'app' }, ['app']],
  ['cloud', { tags: ['net'] }, {}, ['net-a', 'net-b', 'x-net-c']],
  ['cloud', { tags: { net: 'edge' } }, {}, ['net-b']],
  ['cloud', { tags: ['net'] }, { TF_CLOUD_PROJECT: 'Core' }, ['net-a']],
  ['remote', { name: 'app' }, {}, ['default']],
  ['remote', { prefix: 'net-' }, {}, ['a', 'b']],
])('%s with %j and %j has the workspaces %j', async (type, workspaces, env, names) => {
  const { hcp, open } = await start();
  hcp.create('x-net-c', { tags: { net: '' } });
  hcp.create('net-b', { tags: { net: 'edge' } });
  hcp.create('net-a', { tags: { net: '' }, project: 'prj-1' });
  expect(await (await open(workspaces, { type, env })).workspaces()).toEqual(names);
});

test('a prefix is added once, and a workspace is never guessed', async () => {
  const { open } = await start();
  const remote = await open({ prefix: 'a' }, { type: 'remote' });
  expect(['pp', 'app'].map((name) => remote.state(name).identity.at(-1))).toEqual(['app', 'app']);
  await expect(async () => remote.state('default').read()).rejects.toThrow('none is selected');
  await expect(async () => (await open({ name: 'app' })).state('other').read()).rejects.toThrow('only the workspace');
});

test('only a workspace that is seen to be empty has no state, and reading changes nothing', async () => {
  const { hcp, server, open, state } = await start();
  hcp.create('new');
  hcp.named('app').hidesState = true;
  expect(await (await open({ name: 'new' })).state('new').read()).toBeUndefined();
  await expect(state.read()).rejects.toThrow('may not read the state');
  await expect((await open({ name: 'typo' })).state('typo').read()).rejects.toThrow('has no workspace acme/typo');
  await expect((await open({ tags: ['net'] }, { organization: 'other' })).workspaces()).rejects.toThrow(ListingDenied);
  expect(server.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
});

test.each([true, false])('writes the exact bytes and outputs (the server takes uploads: %s)', async (takesUploads) => {
  const { hcp, server, state } = await start({ takesUploads });
  const lock = await state.lock(newLockInfo());
  await state.write(NEW, await state.read(), lock);
  await lock.release();
  const { bytes, attributes } = hcp.current('app');
  expect(bytes).toEqual(NEW);
  expect(attributes).toMatchObject({ serial: 2, lineage: 'l', force: false });
  expect(Buffer.from(attributes['json-state-outputs'], 'base64').toString()).toBe(
    '{"big":{"sensitive":false,"value":12345678901234567890123,"type":"number"},' +
      '"key":{"sensitive":true,"value":"é","type":"string"}}',
  );
  expect(server.requests.filter(({ method, headers }) => method === 'PUT' && headers.authorization)).toEqual([]);
  expect(await state.heldLock()).toBeUndefined();
});

test("does not write a state that is encrypted with the customer's key", async () => {
  const { hcp, state } = await start();
  hcp.put('app', 'without its secrets', { 'encrypted-state-download-url': 'https://hcp.test/encrypted' });
  await expect(state.write(NEW, await state.read(), await state.lock(newLockInfo()))).rejects.toThrow(Unwritten);
});

test('names a lock that it may have taken without being told', async () => {
  const { server, state } = await start();
  server.hooks.onRequest = ({ method }, serve) => (method === 'POST' ? serve() && [502] : undefined);
  await expect(state.lock(newLockInfo())).rejects.toMatchObject({ id: 'acme/app' });
});

test.each(['', 'Locked manually', null])('unlocks where the server records the reason as %j', async (reason) => {
  const { hcp, server, state } = await start();
  server.hooks.onRequest = (request) => {
    if (request.url.pathname.endsWith('/lock')) request.body = JSON.stringify({ data: { attributes: { reason } } });
  };
  await (await state.lock(newLockInfo())).release();
  expect(hcp.named('app').lock).toBeUndefined();
});

test.each([
  ['local', false],
  ['remote', true],
  ['agent', true],
])('the execution mode %s runs remotely: %s', async (mode, isRemote) => {
  const { hcp, state } = await start();
  hcp.named('app').mode = mode;
  expect(await state.runsRemotely()).toBe(isRemote);
});

test('lists earlier versions over several pages', async () => {
  const { hcp, state } = await start();
  for (const text of ['second', 'third', 'current']) hcp.put('app', text);
  hcp.put('other', 'another');
  const earlier = await Promise.all((await state.earlierVersions()).map((version) => version.read()));
  expect(earlier.map(String)).toEqual(['third', 'second', 'old']);
});

test("leaves alone a lock that has become someone else's, and says whose it is", async () => {
  const { hcp, state } = await start();
  const lock = await state.lock(newLockInfo());
  hcp.named('app').lock = { reason: 'Locked by Terraform' };
  await lock.release();
  expect(await state.heldLock()).toEqual({ id: 'acme/app', who: 'ci' });
  await expect(state.lock(newLockInfo())).rejects.toThrow(LockHeld);
});

test('knows its own lock when the answer was lost, and unlocks once the version is taken in', async () => {
  const { hcp, server, state } = await start();
  const once = (answer) => {
    server.hooks.onRequest = ({ method }, serve) => {
      if (method !== 'POST') return undefined;
      server.hooks.onRequest = undefined;
      return answer(serve);
    };
  };
  once((serve) => serve() && [502]);
  const lock = await state.lock(newLockInfo());
  once(() => [400, 'Unable to unlock workspace. The latest state version is still pending.']);
  await lock.release();
  expect(hcp.named('app').lock).toBeUndefined();
});
