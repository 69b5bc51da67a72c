import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { httpBackend, s3Backend } from '../support/backends';
import { install, offlineEnv } from '../support/binaries';
import { exec, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { CANARY, isBroken, KUBECTL, lockFile, resourceOf, secret, stateText } from '../support/states';

const HOSTS = { terraform: 'registry.terraform.io', tofu: 'registry.opentofu.org' };
const backends = {};
let count = 0;

beforeAll(async () => Object.assign(backends, { http: await httpBackend(), s3: await s3Backend() }));
afterAll(() => Promise.all(Object.values(backends).map((backend) => backend.stop())));

// An apply that holds the lock until the file "go" appears.
const SLOW_RESOURCE = `resource "terraform_data" "slow" {
  provisioner "local-exec" { command = "touch started; while [ ! -e go ]; do sleep 0.1; done" }
}`;
const REQUIREMENT = 'required_providers {\nkubectl = { source = "alekc/kubectl" }\n}';

async function rootOn(type, cli, { encryption = '', state = [secret()] } = {}) {
  const name = `root-${count++}`;
  const backend = backends[type];
  const root = folder({
    'main.tf': `terraform {\n${REQUIREMENT}\nbackend "${type}" {\n${backend.settings(name)}\n}\n${encryption}\n}\n${SLOW_RESOURCE}\n`,
  });
  const env = { ...offlineEnv('alekc/kubectl@2.1.3'), ...backend.env, XDG_STATE_HOME: folder() };
  const own = async (args, input) => {
    const result = await exec(cli, args, { cwd: root, env, input });
    expect(result.code, result.stderr).toBe(0);
    return result.stdout;
  };
  await own(['init', '-input=false']);
  if (state) await own(['state', 'push', '-'], stateText(state).replaceAll(HOSTS.terraform, HOSTS[cli]));
  const applySlowly = async () => {
    const apply = start(cli, ['apply', '-auto-approve', '-target=terraform_data.slow', '-lock-timeout=60s'], {
      cwd: root,
      env,
    });
    await until(() => existsSync(join(root, 'started')), 'the apply');
    return () => {
      writeFileSync(join(root, 'go'), '');
      return apply.done;
    };
  };
  const run = (command, args = [], more = {}) => tfdoctor([command, root, ...args], { env: { ...env, ...more } });
  const report = (command, args = []) => reportOf([command, root, ...args], { env });
  return { name, root, env, own, run, report, applySlowly, pull: () => own(['state', 'pull']) };
}

const snapshot = (root) =>
  readdirSync(root, { recursive: true }).map((name) => `${name} ${statSync(join(root, name)).mtimeMs}`);

describe.each(['http', 's3'].flatMap((type) => ['terraform', 'tofu'].map((cli) => [type, cli])))(
  '%s with %s',
  (type, cli) => {
    test('check, fix and restore, on the branch of a bump', async () => {
      const { name, root, env, own, run, report, pull } = await rootOn(type, cli);
      const installed = readFileSync(join(root, '.terraform.lock.hcl'));
      writeFileSync(join(root, '.terraform.lock.hcl'), lockFile({ 'alekc/kubectl': '2.0.4' }, HOSTS[cli]));
      writeFileSync(join(root, 'terraform.tfstate'), stateText([]));
      const files = snapshot(root);

      const checked = await report('check');
      expect(checked.code).toBe(2);
      expect(checked.target).toMatchObject({
        backend: { type, key: expect.stringContaining(name) },
        workspace: 'default',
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

    test('an apply under way stops a repair, and survives one that waits for it', async () => {
      const { run, pull, applySlowly } = await rootOn(type, cli);
      const finish = await applySlowly();
      const refused = await run('fix', [...KUBECTL, '--yes']);
      const waiting = run('fix', [...KUBECTL, '--yes', '--lock-timeout', '60s']);
      expect((await finish()).code).toBe(0);
      await waiting;
      expect(refused.code).toBe(1);
      expect(refused.stderr).toMatch(/is locked by \S+@\S+ \(apply, for under a minute\)/);
      expect((await run('fix', [...KUBECTL, '--yes'])).code).toBe(0);
      const stored = await pull();
      expect([isBroken(stored), stored.includes('terraform_data')]).toEqual([false, true]);
    });

    test('a fresh clone needs --init, and no provider', async () => {
      const { root, run } = await rootOn(type, cli);
      rmSync(join(root, '.terraform'), { recursive: true });
      expect((await run('check', KUBECTL)).stderr).toContain('Pass --init');
      const { TF_CLI_CONFIG_FILE } = offlineEnv();
      expect((await run('check', [...KUBECTL, '--init'], { TF_CLI_CONFIG_FILE })).code).toBe(2);
      expect(existsSync(join(root, '.terraform'))).toBe(false);
    });

    test('a root that was never applied has no state yet', async () => {
      const { run, report } = await rootOn(type, cli, { state: null });
      expect(await report('check')).toMatchObject({ code: 0, target: { noState: true } });
      expect((await run('check', ['--require-coverage'])).code).toBe(1);
    });
  },
);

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

test('a partial backend takes --backend-config, also from a file above the root', async () => {
  const { name, env } = await rootOn('http', 'terraform');
  const top = folder({
    'common/http.tfbackend': backends.http.settings(name),
    'envs/eu/main.tf': 'terraform {\nbackend "http" {}\n}\n',
  });
  const args = ['check', 'envs/eu', ...KUBECTL, '--backend-config', '../../common/http.tfbackend'];
  expect((await tfdoctor(args, { cwd: top, env })).code).toBe(2);
});

test('a backend that reads a variable gets it from terraform.tfvars', async () => {
  const { name, env } = await rootOn('http', 'tofu');
  const settings = backends.http.settings(`\${var.name}`);
  const root = folder({
    'main.tf': `variable "name" {}\nterraform {\nbackend "http" {\n${settings}\n}\n}\n`,
    'terraform.tfvars': `name = "${name}"\n`,
  });
  const checked = await tfdoctor(['check', root, ...KUBECTL, '--init', '--binary', 'tofu'], { env });
  expect(checked.code, checked.stderr).toBe(2);
});

test('a failed login says what to do, and shows no credential', async () => {
  const { run } = await rootOn('s3', 'terraform');
  const { code, stderr } = await run('check', KUBECTL, { AWS_SECRET_ACCESS_KEY: CANARY });
  expect([code, stderr.includes(CANARY)]).toEqual([1, false]);
  expect(stderr).toContain('Log in as you would for a plan');
});

test('without a lock file to say which program it is, only a named one writes', async () => {
  const { root, run } = await rootOn('http', 'terraform');
  rmSync(join(root, '.terraform.lock.hcl'));
  expect((await run('fix', [...KUBECTL, '--yes'])).stderr).toContain('Name the right one with --binary');
  expect((await run('fix', [...KUBECTL, '--yes', '--binary', 'terraform'])).code).toBe(0);
});

test('a state without a lineage is not written', async () => {
  const { name, run } = await rootOn('http', 'terraform');
  backends.http.states.set(`/${name}`, stateText([secret()], { lineage: '' }));
  expect((await run('fix', [...KUBECTL, '--yes'])).stderr).toContain('has no lineage');
});

test('a write just before the push survives, even if the environment says -force', async () => {
  const { name, env, run } = await rootOn('http', 'terraform');
  const { states, hooks } = backends.http;
  const stored = JSON.parse(states.get(`/${name}`));
  const theirs = JSON.stringify({
    ...stored,
    serial: stored.serial + 1,
    outputs: { theirs: { value: 1, type: 'number' } },
  });
  hooks.onRequest = (method) => void (method === 'LOCK' && states.set(`/${name}`, theirs));
  const { stderr } = await run('fix', [...KUBECTL, '--yes'], { TF_CLI_ARGS_state_push: '-force' });
  hooks.onRequest = undefined;
  expect(stderr).toContain('has changed since it was read');
  expect(states.get(`/${name}`)).toBe(theirs);
  expect(readdirSync(env.XDG_STATE_HOME, { recursive: true }).filter((file) => file.endsWith('.backup'))).toEqual([]);
});

describe('an encrypted state', () => {
  const encryption = `encryption {
    key_provider "pbkdf2" "key" { passphrase = "a made-up passphrase for tests" }
    method "aes_gcm" "method" { keys = key_provider.pbkdf2.key }
    state { method = method.aes_gcm.method }
  }`;

  test('is written in clear only where the user says', async () => {
    const { name, env, run, pull } = await rootOn('http', 'tofu', { encryption });
    expect((await run('check', KUBECTL)).code).toBe(2);
    expect((await run('fix', [...KUBECTL, '--yes'])).stderr).toContain('--backup-dir');
    expect(readdirSync(env.XDG_STATE_HOME)).toEqual([]);
    expect((await run('fix', [...KUBECTL, '--yes', '--backup-dir', folder()])).code).toBe(0);
    expect(isBroken(await pull())).toBe(false);
    expect(backends.http.states.get(`/${name}`)).toContain('encrypted_data');
  });

  test('stays encrypted in a local file', async () => {
    const root = folder({ 'main.tf': `terraform {\n${encryption}\n}\n` });
    const options = { cwd: root, env: offlineEnv() };
    await exec('tofu', ['state', 'push', '-'], { ...options, input: stateText([secret()]) });
    const fixed = await tfdoctor(['fix', ...KUBECTL, '--yes', '--backup-dir', folder()], options);
    expect(fixed.code, fixed.stderr).toBe(0);
    expect(readFileSync(join(root, 'terraform.tfstate'), 'utf8')).toContain('encrypted_data');
    expect(isBroken((await exec('tofu', ['state', 'pull'], options)).stdout)).toBe(false);
  });
});

test('a Terragrunt unit is read and repaired, and its lock file left alone', async () => {
  const {
    name,
    root: plain,
    env: plainEnv,
    pull,
  } = await rootOn('http', 'terraform', {
    state: [secret(), resourceOf('terraform.io/builtin/terraform', 'terraform_data.a', [{ attributes: { id: 'a' } }])],
  });
  const locked = readFileSync(join(plain, '.terraform.lock.hcl'), 'utf8');
  const top = folder({
    'root.hcl': `remote_state {\nbackend = "http"\ngenerate = { path = "backend.tf", if_exists = "overwrite" }\nconfig = {\n${backends.http.settings(name)}\n}\n}\n`,
    'modules/app/main.tf': `terraform {\n${REQUIREMENT}\n}\n`,
    'live/app/terragrunt.hcl':
      'include "root" { path = find_in_parent_folders("root.hcl") }\nterraform { source = "../../modules/app" }\n',
    'live/app/.terraform.lock.hcl': locked,
  });
  const env = {
    ...plainEnv,
    PATH: `${dirname(join(install('terragrunt', '1.0.6'), 'bin/terragrunt'))}:${plainEnv.PATH}`,
  };
  const checked = await reportOf(['check', '--recursive', ...KUBECTL], { cwd: top, env });
  expect(checked.report.targets, checked.stderr).toMatchObject([
    { root: 'live/app', backend: { type: 'http' }, findings: [{ severity: 'error' }] },
  ]);

  const unit = join(top, 'live/app');
  expect((await exec('terragrunt', ['init'], { cwd: unit, env: { ...env, TG_TF_PATH: 'terraform' } })).code).toBe(0);
  const fixed = await tfdoctor(['fix', ...KUBECTL, '--yes'], { cwd: unit, env });
  expect(fixed.code, fixed.stderr).toBe(0);
  expect(isBroken(await pull())).toBe(false);
  expect(readFileSync(join(unit, '.terraform.lock.hcl'), 'utf8')).toBe(locked);
});

test.each([undefined, 'absolute'])(
  'checking a Terragrunt unit leaves its state alone (TF_DATA_DIR: %s)',
  async (kind) => {
    const { states, settings } = backends.http;
    const name = `dependent-${kind}`;
    const network = { version: 4, serial: 1, lineage: 'network', outputs: { id: { value: 'n', type: 'string' } } };
    const app = JSON.stringify({ version: 4, serial: 1, lineage: 'app', resources: [secret()] });
    states.set(`/${name}/network`, JSON.stringify(network)).set(`/${name}/app`, app);
    const include = 'include "root" { path = find_in_parent_folders("root.hcl") }\n';
    const top = folder({
      'root.hcl': `remote_state {
      backend = "http"
      generate = { path = "backend.tf", if_exists = "overwrite" }
      config = {\n${settings(`${name}/\${path_relative_to_include()}`)}\n}
    }
    terraform {
      extra_arguments "init" {
        commands = ["init"]
        arguments = ["-force-copy"]
      }
    }\n`,
      'network/main.tf': '',
      'network/terragrunt.hcl': include,
      'app/main.tf': 'variable "id" {}\n',
      'app/terragrunt.hcl': `${include}dependency "network" { config_path = "../network" }\ninputs = { id = dependency.network.outputs.id }\n`,
    });
    const offline = offlineEnv();
    const env = {
      ...offline,
      PATH: `${join(install('terragrunt', '1.0.6'), 'bin')}:${offline.PATH}`,
      TG_TF_PATH: 'terraform',
      ...(kind && { TF_DATA_DIR: folder() }),
    };
    await tfdoctor(['check', 'app', ...KUBECTL], { cwd: top, env });
    expect(states.get(`/${name}/app`)).toBe(app);
  },
);
