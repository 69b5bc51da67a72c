import { chmodSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { httpBackend, s3Backend } from '../support/backends';
import { offlineEnv, tofu } from '../support/binaries';
import { exec, folder, reportOf, tfdoctor } from '../support/cli';
import { standIn } from '../support/loopback';
import { gcsRig } from '../support/rigs/gcs';
import { CANARY, isBroken, KUBECTL, lockFile, secret, stateText } from '../support/states';

const HOSTS = { terraform: 'registry.terraform.io', tofu: 'registry.opentofu.org' };
const backends = {};
let count = 0;

beforeAll(async () => Object.assign(backends, { http: await httpBackend(), s3: await s3Backend() }));
afterAll(() => Promise.all(Object.values(backends).map((backend) => backend.stop())));

const REQUIREMENT = 'required_providers {\nkubectl = { source = "alekc/kubectl" }\n}';

async function rootOn(type, cli, { encryption = '', more = '', state = [secret()] } = {}) {
  const name = `root-${count++}`;
  const backend = backends[type];
  const root = folder({
    'main.tf': `terraform {\n${REQUIREMENT}\nbackend "${type}" {\n${backend.settings(name)}\n${more}\n}\n${encryption}\n}\n`,
  });
  const env = { ...offlineEnv('alekc/kubectl@2.1.3'), ...backend.env, XDG_STATE_HOME: folder() };
  const own = async (args, input) => {
    const result = await exec(cli, args, { cwd: root, env, input });
    expect(result.code, result.stderr).toBe(0);
    return result.stdout;
  };
  await own(['init', '-input=false']);
  if (state) await own(['state', 'push', '-'], stateText(state).replaceAll(HOSTS.terraform, HOSTS[cli]));
  const run = (command, args = [], more = {}) => tfdoctor([command, root, ...args], { env: { ...env, ...more } });
  const report = (command, args = []) => reportOf([command, root, ...args], { env });
  return { name, root, env, own, run, report, pull: () => own(['state', 'pull']) };
}

const snapshot = (root) =>
  readdirSync(root, { recursive: true }).map((name) => `${name} ${statSync(join(root, name)).mtimeMs}`);

test.each([
  ['http', 'terraform'],
  ['s3', 'tofu'],
])('%s with %s: check, fix and restore on the branch of a bump leave the root alone', async (type, cli) => {
  const { name, root, env, own, run, report, pull } = await rootOn(type, cli);
  const installed = readFileSync(join(root, '.terraform.lock.hcl'));
  writeFileSync(join(root, '.terraform.lock.hcl'), lockFile({ 'alekc/kubectl': '2.0.4' }, HOSTS[cli]));
  writeFileSync(join(root, 'terraform.tfstate'), stateText([]));
  const files = snapshot(root);

  expect(await report('check')).toMatchObject({
    code: 2,
    target: { backend: { type, key: expect.stringContaining(name) }, workspace: 'default' },
  });
  const fixed = await report('fix', ['--yes']);
  expect(fixed.code, fixed.stderr).toBe(0);
  expect(fixed.target.backup).toContain(env.XDG_STATE_HOME);
  expect(statSync(fixed.target.backup).mode & 0o777).toBe(0o600);
  expect((await run('check')).code).toBe(0);
  expect((await run('restore', ['--yes'])).code).toBe(0);
  expect(snapshot(root)).toEqual(files);

  writeFileSync(join(root, '.terraform.lock.hcl'), installed);
  rmSync(join(root, 'terraform.tfstate'));
  expect(isBroken(await pull())).toBe(true);
  expect(await own(['state', 'list'])).toContain('kubectl_manifest.token');
});

describe.each(['terraform', 'tofu'])('after an init by %s', (cli) => {
  test.each([
    ['s3', 'key', `allowed_account_ids = []\nmax_retries = "3"\nencrypt = "false"\nshared_config_files = ["z", "a"]`],
    ['http', 'address', cli === 'tofu' ? 'headers = { b = "2", a = "1" }' : 'retry_max = 1'],
  ])('%s: -backend-config outranks the block, until the block changes', async (type, setting, more) => {
    const { name, env } = await rootOn(type, cli);
    const real = backends[type].settings(name);
    const line = new RegExp(`\\b${setting} = "(.*)"`);
    const configure = (suffix) =>
      `terraform {\nbackend "${type}" {\n${real.replace(line, `${setting} = "$1${suffix}"`)}\n${more}\n}\n}\n`;
    const inRoot = { cwd: folder({ 'main.tf': configure('-placeholder') }), env };
    const init = await exec(cli, ['init', `-backend-config=${setting}=${line.exec(real)[1]}`], inRoot);
    expect(init.code, init.stderr).toBe(0);
    const checked = await tfdoctor(['check', ...KUBECTL, '--binary', cli], inRoot);
    expect(checked.code, checked.stderr).toBe(2);

    writeFileSync(join(inRoot.cwd, 'main.tf'), configure('-moved'));
    expect((await exec(cli, ['state', 'pull'], inRoot)).stderr).toContain('initialization required');
    expect((await tfdoctor(['check'], inRoot)).stderr).toContain(`"${setting}" changed`);
  });
});

test('workspaces are listed, chosen, and never created by a typo', async () => {
  const { own, run, report } = await rootOn('s3', 'terraform', { state: [secret('fine', {}, '{}')] });
  await own(['workspace', 'new', 'eu']);
  await own(['state', 'push', '-'], stateText([secret()]));
  await own(['workspace', 'select', 'default']);
  expect(await report('check', KUBECTL)).toMatchObject({
    code: 0,
    target: { coverage: { workspacesNotExamined: ['eu'] } },
  });
  expect((await run('check', [...KUBECTL, '--workspace', 'eu'])).code).toBe(2);
  expect(
    (await report('check', [...KUBECTL, '--all-workspaces'])).report.targets.map(({ findings }) => findings.length),
  ).toEqual([0, 1]);
  expect((await run('check', ['--workspace', 'ue'])).stderr).toContain('has no workspace "ue"');
  expect((await run('check', ['--init'], { TF_WORKSPACE: 'ue' })).stderr).toContain('has no workspace "ue"');
  expect(await own(['workspace', 'list'])).not.toContain('ue');
});

describe('through the CLI', () => {
  const CONSENT = [...KUBECTL, '--yes', '--allow-unguarded-write'];
  /** We do not evaluate `lower`, so only OpenTofu can tell where this state is. */
  async function opaqueRoot() {
    const opened = await rootOn('http', 'tofu', { more: 'username = lower("A")' });
    rmSync(join(opened.root, '.terraform/terraform.tfstate'));
    const stored = () => backends.http.states.get(`/${opened.name}`);
    return { ...opened, stored, store: (text) => backends.http.states.set(`/${opened.name}`, text) };
  }

  test('the report says so, and a write needs more than --yes', async () => {
    const { run, report, stored } = await opaqueRoot();
    const before = stored();
    expect(await report('check', KUBECTL)).toMatchObject({
      code: 2,
      report: { notices: [expect.stringMatching(/`tofu state pull`, because its setting "username"/)] },
    });
    const refused = await run('fix', [...KUBECTL, '--yes']);
    expect([refused.code, refused.stderr, stored()]).toEqual([
      1,
      expect.stringContaining('--allow-unguarded-write'),
      before,
    ]);
    expect([(await run('fix', CONSENT)).code, isBroken(stored())]).toEqual([0, false]);
    expect([(await run('restore', ['--yes'])).code, isBroken(stored())]).toEqual([1, false]);
    expect([(await run('restore', ['--yes', '--allow-unguarded-write'])).code, isBroken(stored())]).toEqual([0, true]);
  });

  test('a held lock stops a write', async () => {
    const { name, run } = await opaqueRoot();
    const lock = { ID: 'a', Who: 'ci@runner', Operation: 'OperationTypeApply', Created: new Date().toISOString() };
    await fetch(/"(.*)"/.exec(backends.http.settings(name))[1], { method: 'LOCK', body: JSON.stringify(lock) });
    expect(await run('fix', CONSENT)).toMatchObject({ code: 1, stderr: expect.stringContaining('is locked') });
  });

  test('a state without a lineage is not written', async () => {
    const { run, store } = await opaqueRoot();
    store(stateText([secret()], { lineage: '' }));
    expect((await run('fix', CONSENT)).stderr).toContain('has no lineage');
  });

  test('a write just before the push survives, even if the environment says -force', async () => {
    const { env, run, stored, store } = await opaqueRoot();
    const state = JSON.parse(stored());
    const theirs = JSON.stringify({
      ...state,
      serial: state.serial + 1,
      outputs: { theirs: { value: 1, type: 'number' } },
    });
    backends.http.hooks.onRequest = (method) => void (method === 'LOCK' && store(theirs));
    const { stderr } = await run('fix', CONSENT, { TF_CLI_ARGS_state_push: '-force' });
    backends.http.hooks.onRequest = undefined;
    expect([stderr, stored()]).toEqual([expect.stringContaining('has changed since it was read'), theirs]);
    expect(readdirSync(env.XDG_STATE_HOME, { recursive: true }).filter((file) => file.endsWith('.backup'))).toEqual([]);
  });

  test("a credential in TF_CLI_ARGS_init reaches the backend, and not the program's arguments", async () => {
    const { name, env } = await rootOn('http', 'tofu');
    const address = `${/"(.*)"/.exec(backends.http.settings(name))[1]}`.replace('//', `//user:${CANARY}@`);
    const top = folder({
      tofu: `#!/bin/sh\necho "$@" >> "$(dirname "$0")/arguments"\nexec ${tofu()} "$@"`,
      'app/main.tf': 'terraform {\nbackend "http" {\nlock_method = upper("lock")\n}\n}\n',
    });
    chmodSync(join(top, 'tofu'), 0o755);
    const options = { cwd: top, env: { ...env, TF_CLI_ARGS_init: `-backend-config=address=${address}` } };
    const checked = await tfdoctor(['check', 'app', ...KUBECTL, '--binary', './tofu'], options);
    expect(checked.code, checked.stderr).toBe(2);
    expect(readFileSync(join(top, 'arguments'), 'utf8')).toMatch(/^(?!.*canary).*-backend-config/s);
  });

  test('required_version holds, wherever it is written', async () => {
    const { root, run } = await opaqueRoot();
    writeFileSync(join(root, 'versions.tf'), 'terraform {\n  required_version = "< 0.1"\n}\n');
    expect((await run('check', KUBECTL)).stderr).toContain('`required_version`');
  });

  test('variables, relative paths and version files reach the scratch root', async () => {
    const { name, env } = await rootOn('http', 'tofu');
    const top = folder({
      '.opentofu-version': '1.11.5',
      // As a version manager does, this looks upwards from the directory that -chdir names.
      'bin/tofu': `#!/bin/sh
        at=\${1#-chdir=}
        until [ -e "$at/.opentofu-version" ]; do [ "$at" = / ] && exit 1; at=$(dirname "$at"); done
        exec ${tofu()} "$@"`,
      'envs/address': /"(.*)"/.exec(backends.http.settings(name))[1],
      'envs/eu.tfbackend': 'retry_max = 1',
      'envs/eu/main.tf': 'variable "a" {}\nterraform {\nbackend "http" {\naddress = lower(file("../${var.a}"))\n}\n}\n',
    });
    chmodSync(join(top, 'bin/tofu'), 0o755);
    const args = [
      '--binary',
      'bin/tofu',
      '--var',
      'a=address',
      '--var',
      'unused=1',
      '--backend-config',
      '../eu.tfbackend',
    ];
    const checked = await tfdoctor(['check', 'envs/eu', ...KUBECTL, ...args], { cwd: top, env });
    expect(checked.code, checked.stderr).toBe(2);
  });

  test('--backend-config alone does not allow an init that stores an empty state', async () => {
    const rig = await gcsRig();
    onTestFinished(rig.stop);
    const gcs = { ...rig.settings('new'), prefix: '${lower("NEW")}' };
    const cwd = folder({ 'main.tf.json': JSON.stringify({ terraform: { backend: { gcs } } }) });
    const run = (...args) =>
      tfdoctor(['check', '--backend-config', 'bucket=states', ...args], { cwd, env: { ...offlineEnv(), ...rig.env } });
    expect([(await run()).stderr, rig.get('new')]).toEqual([expect.stringContaining('Pass --init'), undefined]);
    expect([(await run('--init')).code, rig.get('new')]).toEqual([0, expect.stringContaining('lineage')]);
  });

  test('beside a named workspace, "default" is not pulled, which would create it', async () => {
    const { storage, settings, get, stop } = await gcsRig();
    // A client that is pointed at an emulator sends no token.
    const server = await standIn((request) =>
      storage.answer({ ...request, headers: { ...request.headers, authorization: 'Bearer made-up' } }),
    );
    onTestFinished(() => Promise.all([stop(), server.stop()]));
    storage.put('app/prod.tfstate', stateText([]));
    const gcs = { ...settings('app'), storage_custom_endpoint: `${server.url}/storage/v1/`, access_token: 'made-up' };
    const inRoot = {
      cwd: folder({ 'main.tf.json': JSON.stringify({ terraform: { backend: { gcs } } }) }),
      env: { ...offlineEnv(), TF_WORKSPACE: 'prod', STORAGE_EMULATOR_HOST: server.host },
    };
    await exec(tofu(), ['init'], inRoot);
    expect((await tfdoctor(['check', '--binary', 'tofu'], inRoot)).code).toBe(0);
    expect((await tfdoctor(['check', '--binary', 'tofu', '--all-workspaces'], inRoot)).stderr).toContain('Pass --init');
    // TF_WORKSPACE may have been set for the init alone.
    const unselected = { ...inRoot, env: { ...inRoot.env, TF_WORKSPACE: '' } };
    const named = await tfdoctor(
      ['check', '--binary', 'tofu', '--workspace', 'prod', '--require-coverage'],
      unselected,
    );
    expect(named.code).toBe(0);
    expect(get('app')).toBeUndefined();
  });

  test('a backend whose init may create something needs --init, and its errors hold no credential', async () => {
    const inRoot = {
      cwd: folder({ 'main.tf': 'terraform {\nbackend "pg" {}\n}\n' }),
      env: { ...offlineEnv(), PG_CONN_STR: `postgres://user:${CANARY}/x@127.0.0.1:9/states` },
    };
    expect((await tfdoctor(['check'], inRoot)).stderr).toContain('Pass --init');
    const { code, stderr } = await tfdoctor(['check', '--init'], inRoot);
    expect([code, stderr.includes('init` did not succeed'), stderr.includes(CANARY)]).toEqual([1, true, false]);
  });
});

describe('an encrypted state', () => {
  const encryption = `encryption {
    key_provider "pbkdf2" "key" {
      passphrase = "a made-up passphrase for tests"
      iterations = 200000
    }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }`;

  const CONSENT = ['--yes', '--allow-unguarded-write'];

  test('is backed up as its encrypted bytes, written only with consent, and restored', async () => {
    const { name, run, report, pull } = await rootOn('http', 'tofu', { encryption });
    const stored = () => backends.http.states.get(`/${name}`);
    const before = stored();
    expect([(await run('fix', [...KUBECTL, '--yes'])).code, stored()]).toEqual([1, before]);
    const fixed = await report('fix', [...KUBECTL, ...CONSENT]);
    expect(fixed.code, fixed.stderr).toBe(0);
    expect(readFileSync(fixed.target.backup, 'utf8')).toBe(before);
    expect([isBroken(await pull()), stored()]).toEqual([false, expect.stringContaining('encrypted_data')]);
    expect(JSON.parse(stored()).serial).toBeGreaterThan(JSON.parse(before).serial);
    expect(fixed.target.serial).toBe(String(JSON.parse(stored()).serial));
    const restored = await run('restore', CONSENT);
    expect(restored.code, restored.stderr).toBe(0);
    expect([isBroken(await pull()), stored()]).toEqual([true, expect.stringContaining('encrypted_data')]);
  });

  test.each([
    ['is altered', (text) => text.replace(/(?<="encrypted_data": ?").{8}/, 'AAAAAAAA')],
    ['is cut short', (text) => text.slice(0, -100)],
  ])('that %s is restored only with --force, and stays encrypted', async (_, damage) => {
    const { name, run, pull } = await rootOn('http', 'tofu', { encryption });
    const stored = () => backends.http.states.get(`/${name}`);
    await run('fix', [...KUBECTL, ...CONSENT]);
    const damaged = damage(stored());
    backends.http.states.set(`/${name}`, damaged);
    expect([(await run('restore', CONSENT)).stderr, stored()]).toEqual([expect.stringContaining('--force'), damaged]);
    const restored = await run('restore', [...CONSENT, '--force']);
    expect(restored.code, restored.stderr).toBe(0);
    expect([isBroken(await pull()), stored()]).toEqual([true, expect.stringContaining('encrypted_data')]);
    expect(JSON.parse(stored()).serial).toBeGreaterThan(Number(/"serial": ?(\d+)/.exec(damaged)[1]));
  });

  test('stays encrypted in a local file, in a named workspace too', async () => {
    const root = folder({ 'main.tf': `terraform {\n${encryption}\n}\n` });
    const options = { cwd: root, env: offlineEnv() };
    await exec('tofu', ['workspace', 'new', 'eu'], options);
    await exec('tofu', ['state', 'push', '-'], { ...options, input: stateText([secret()]) });
    const fixed = await tfdoctor(['fix', ...KUBECTL, ...CONSENT], options);
    expect(fixed.code, fixed.stderr).toBe(0);
    const workspace = join(root, 'terraform.tfstate.d/eu');
    const texts = readdirSync(workspace).map((file) => readFileSync(join(workspace, file), 'utf8'));
    expect(texts).toEqual([expect.stringContaining('encrypted_data'), expect.stringContaining('encrypted_data')]);
    expect(isBroken((await exec('tofu', ['state', 'pull'], options)).stdout)).toBe(false);
  });
});
