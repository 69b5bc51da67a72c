// A backend that is reached only through the CLI, on a real Consul agent.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { install, offlineEnv } from '../support/binaries';
import { folder, reportOf, tfdoctor, until } from '../support/cli';
import { freePort } from '../support/loopback';
import { CANARY, isBroken, lockFile, secret, stateText } from '../support/states';

const BROKEN = stateText([secret()]);
let agent: ChildProcess;
let address = '';

const api = (path, method = 'GET', body = undefined) => fetch(`http://${address}/v1/${path}`, { method, body });
const stored = async (key) => (await api(`kv/${key}?raw`)).text();
const keysOf = async (prefix) => (await api(`kv/${prefix}?keys`)).json();

beforeAll(async () => {
  const [http, server, serf_lan] = [await freePort(), await freePort(), await freePort()];
  const ports = Object.entries({ http, server, serf_lan, serf_wan: -1, dns: -1, grpc: -1 });
  const settings = `disable_update_check = true\nports {\n${ports.map((port) => port.join(' = ')).join('\n')}\n}`;
  const args = ['agent', '-dev', '-bind', '127.0.0.1', '-hcl', settings];
  agent = spawn(join(install('consul', '1.7.3'), 'bin/consul'), args, { stdio: 'ignore' });
  address = `127.0.0.1:${http}`;
  // A lock needs a session, and there is none until the agent has registered itself.
  await until(async () => (await api('session/create', 'PUT').catch(() => undefined))?.ok, 'consul');
});
afterAll(() => agent.kill() && once(agent, 'close'));

function freshClone(path) {
  const settings = `address = "${address}"\npath = "${path}"\naccess_token = "${CANARY}"`;
  const root = folder({
    'main.tf': `terraform {\nbackend "consul" {\n${settings}\n}\n}\n`,
    '.terraform.lock.hcl': lockFile({ 'alekc/kubectl': '2.0.4' }),
  });
  return { args: [root, '--init'], options: { env: { ...offlineEnv(), XDG_STATE_HOME: folder() } } };
}

test('check reads every workspace, and creates none', async () => {
  await api('kv/read-env:staging', 'PUT', BROKEN);
  const { args, options } = freshClone('read');
  const checked = await reportOf(['check', ...args, '--all-workspaces'], options);
  expect(checked).toMatchObject({ code: 2, target: { workspace: 'staging', backend: { type: 'consul' } } });
  expect(checked.stdout + checked.stderr).not.toContain(CANARY);
  expect((await tfdoctor(['check', ...args, '--workspace', 'stagin'], options)).code).toBe(1);
  expect(await keysOf('read')).toEqual(['read-env:staging']);
});

const TOFU_RANDOM = 'provider["registry.opentofu.org/hashicorp/random"]';
const pet = (provider, more) => ({
  mode: 'managed',
  type: 'random_pet',
  name: 'a',
  provider,
  instances: [{ schema_version: 0, attributes: { id: 'a' }, ...more }],
});
/** Terraform skips it. */
const PER_INSTANCE = pet(undefined, { index_key: 'eu', provider: `${TOFU_RANDOM}.by["eu"]` });
const OF_TERRAFORM = pet(TOFU_RANDOM.replace('opentofu.org', 'terraform.io'));

test.each([
  ['unknown', 'a guessed Terraform that skips everything', [PER_INSTANCE], []],
  ['unknown', "Terraform on OpenTofu's state", [PER_INSTANCE, { ...pet(TOFU_RANDOM), name: 'b' }], ['terraform']],
  ['clear', 'OpenTofu on its own state', [PER_INSTANCE], ['tofu']],
  ['clear', 'a guessed Terraform on its own state', [OF_TERRAFORM], []],
])('the verdict is %s for %s', async (verdict, _, resources, binary) => {
  await api('kv/skipped', 'PUT', stateText(resources));
  const { args, options } = freshClone('skipped');
  rmSync(join(args[0], '.terraform.lock.hcl'));
  const flags = ['--provider', 'hashicorp/random@3.9.0', ...binary.flatMap((name) => ['--binary', name])];
  const { target } = await reportOf(['check', ...args, ...flags], options);
  expect([target.verdict, target.coverage.gaps.length]).toEqual([verdict, Number(verdict === 'unknown')]);
});

test('fix needs consent and the lock, and restore undoes it from another clone', async () => {
  await api('kv/write', 'PUT', BROKEN);
  const { args, options } = freshClone('write');
  const consent = ['--yes', '--allow-unguarded-write'];
  expect((await tfdoctor(['fix', ...args, '--yes'], options)).code).toBe(1);

  const { ID: session } = await (await api('session/create', 'PUT', '{"LockDelay":"0s"}')).json();
  // The flags mark the key as a lock.
  await api(`kv/write/.lock?acquire=${session}&flags=3304740253564472344`, 'PUT');
  await api('kv/write/.lockinfo', 'PUT', JSON.stringify({ ID: session, Who: 'ci@runner' }));
  expect((await tfdoctor(['fix', ...args, ...consent], options)).stderr).toContain('is locked by ci@runner');
  expect(await stored('write')).toBe(BROKEN);
  await api(`session/destroy/${session}`, 'PUT');

  const fixed = await reportOf(['fix', ...args, ...consent], options);
  expect([fixed.code, fixed.target.serial]).toEqual([0, String(JSON.parse(await stored('write')).serial)]);
  expect(isBroken(await stored('write'))).toBe(false);
  const otherClone = freshClone('write').args;
  expect((await tfdoctor(['restore', ...otherClone, ...consent], options)).code).toBe(0);
  expect(isBroken(await stored('write'))).toBe(true);
  expect(await keysOf('write')).toEqual(['write']);
});
