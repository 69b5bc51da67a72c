// `tfdoctor plan` as a plan: bumps, errors, locks, Terragrunt, and what it leaves behind.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { httpBackend } from '../support/backends';
import { install, offlineEnv, terraform } from '../support/binaries';
import { CLI, exec, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { moto } from '../support/rigs/aws-servers';
import { hcpRig } from '../support/rigs/hcp';
import { CANARY, lockFile, stateText } from '../support/states';
import {
  addressOf,
  groupsBlock,
  healthyGroup,
  NAMES,
  nullFor,
  storedGroups,
  vaultRoot,
  vaultServer,
} from '../support/vault-groups';

const summary = ({ findings }) =>
  findings.filter(({ kind }) => kind === 'plan').map(({ severity, rule, address }) => `${severity} ${rule} ${address}`);

const contentsOf = ({ cwd }) =>
  readdirSync(cwd, { withFileTypes: true }).map((entry) => [
    entry.name,
    entry.isFile() && readFileSync(join(cwd, entry.name), 'utf8'),
  ]);

async function applied(files, env) {
  const root = { cwd: folder(files), env };
  for (const args of [['init'], ['apply', '-auto-approve']]) {
    expect(await exec(terraform(), args, root)).toMatchObject({ code: 0 });
  }
  return root;
}

async function remoteRoot(vault) {
  const backend = await httpBackend();
  onTestFinished(backend.stop);
  backend.states.set('/app', stateText([storedGroups('team', NAMES)]));
  const methods = [];
  backend.hooks.onRequest = (method) => void methods.push(method);
  const root = vaultRoot(vault, {
    'terraform.tfstate': undefined,
    'backend.tf': `terraform {\n backend "http" {\n${backend.settings('app')}\n}\n}\n`,
  });
  return { root, methods, backend };
}

test('a healthy root passes, and nothing in it changes', async () => {
  const root = vaultRoot(await vaultServer());
  const before = contentsOf(root);
  const { code, target } = await reportOf(['plan'], {
    ...root,
    env: { ...root.env, TF_CLI_ARGS_plan: '-detailed-exitcode' },
  });
  expect(target).toMatchObject({
    verdict: 'clear',
    findings: [],
    coverage: { planned: NAMES.length, plannedBy: 'plan' },
  });
  expect(code).toBe(0);
  expect(contentsOf(root)).toEqual(before);
});

test('what -target leaves out is not called planned', async () => {
  const root = vaultRoot(await vaultServer(nullFor('b')));
  const { stdout } = await tfdoctor(['plan', '.', '--format', 'json', '--', `-target=${addressOf('team', 'a')}`], root);
  expect(JSON.parse(stdout).targets[0]).toMatchObject({ verdict: 'unknown', findings: [], coverage: { planned: 1 } });
});

test('a plan without its refresh is not called clear', async () => {
  const root = vaultRoot(await vaultServer(nullFor('b')));
  const { target } = await reportOf(['plan'], { ...root, env: { ...root.env, TF_CLI_ARGS: '-refresh=false' } });
  expect(target).toMatchObject({ verdict: 'unknown', coverage: { gaps: ['-refresh=false left out the refresh'] } });
  expect(target.steps[0].text).toContain('without -refresh=false');
});

test('imports, functions, ephemeral resources and protocol 6 pass through', async () => {
  const cwd = folder({
    '.terraform.lock.hcl': lockFile({ 'hashicorp/random': '3.9.0', 'hashicorp/kubernetes': '3.1.0' }),
    'main.tf': `
      terraform {
        required_providers {
          kubernetes = { source = "hashicorp/kubernetes" }
        }
      }
      module "app" { source = "./app" }
      ephemeral "random_password" "once" { length = 8 }
      import {
        to = random_integer.port
        id = "3,1,9"
      }
      resource "random_integer" "port" {
        min = 1
        max = length(provider::kubernetes::manifest_decode("{apiVersion: v1, kind: Pod, metadata: {name: a}}").kind)
      }`,
    'app/main.tf': 'resource "kubernetes_namespace_v1" "app" {\n  metadata { name = "app" }\n}\n',
  });
  const env = offlineEnv('hashicorp/random@3.9.0', 'hashicorp/kubernetes@3.1.0');
  const { findings } = await reportOf(['plan'], { cwd, env });
  expect(findings).toMatchObject([{ rule: 'plan/replace', address: 'random_integer.port', path: ['max'] }]);
});

test('a state that someone else has locked is an error, and stays locked', async () => {
  const { root, methods, backend } = await remoteRoot(await vaultServer());
  await fetch(/"(.*)"/.exec(backend.settings('app'))[1], { method: 'LOCK', body: '{"ID":"theirs"}' });
  expect(await tfdoctor(['plan'], root)).toMatchObject({ code: 1, stderr: expect.stringContaining('state lock') });
  expect(methods).not.toContain('UNLOCK');
});

test('a workspace or a backend that has no state is not given one', async () => {
  const vault = await vaultServer();
  const [local, remote] = [vaultRoot(vault), await remoteRoot(vault)];
  remote.backend.states.clear();
  const refusal = { code: 1, stderr: expect.stringContaining('could create one') };
  expect(await tfdoctor(['plan', '--workspace', 'new', '--allow-new-workspace'], local)).toMatchObject(refusal);
  expect(await tfdoctor(['plan'], remote.root)).toMatchObject(refusal);
  expect(readdirSync(local.cwd)).not.toContain('terraform.tfstate.d');
});

test('the workspace and the variables reach the plan', async () => {
  const root = vaultRoot(await vaultServer(nullFor('x')), {
    'main.tf': `variable "name" {}\n${groupsBlock('team', []).replace('[]', '[var.name]')}`,
    'terraform.tfstate.d/blue/terraform.tfstate': stateText([storedGroups('team', ['x'])]),
  });
  const result = await reportOf(['plan', '--workspace', 'blue', '--var', 'name=x'], root);
  expect(summary(result)).toEqual([`error plan/panic ${addressOf('team', 'x')}`]);
  const unset = await tfdoctor(['plan'], root);
  expect(unset).toMatchObject({ code: 1, stderr: expect.stringContaining('No value for required variable') });
});

test('an ordinary error is reported without its values', async () => {
  const vault = await vaultServer((name) => (name === 'd' ? [403, `{"errors":["no ${CANARY}"]}`] : healthyGroup(name)));
  const result = await reportOf(['plan'], vaultRoot(vault));
  expect(summary(result)).toEqual([`error plan/error ${addressOf('team', 'd')}`]);
  expect(result.stdout + result.stderr).not.toMatch(new RegExp(`${CANARY}|g-d`));
  expect(vault.logins).toBe(1);
  expect((await tfdoctor(['plan', '--show-provider-output'], vaultRoot(vault))).stdout).toContain('g-d');
});

test('a login that fails is blamed on the provider block', async () => {
  const result = await reportOf(['plan'], vaultRoot(await vaultServer(healthyGroup, 0)));
  expect(summary(result)).toEqual(['error plan/error provider["registry.terraform.io/hashicorp/vault"]']);
  expect(result.target.coverage.planned).toBe(0);
});

test('a fresh clone with a backend is planned under its lock, and never written', async () => {
  const { root, methods } = await remoteRoot(await vaultServer(nullFor('b')));
  const before = contentsOf(root);
  const result = await reportOf(['plan'], root);
  expect(result.target.error).toBeUndefined();
  expect(summary(result)).toEqual([`error plan/panic ${addressOf('team', 'b')}`]);
  expect(methods.filter((method) => method !== 'GET')).toEqual(['LOCK', 'UNLOCK']);
  expect(contentsOf(root)).toEqual(before);
});

test('a fresh clone is planned although its lock file lists a provider that is no longer used', async () => {
  const versions = { 'hashicorp/vault': '3.0.1', 'hashicorp/random': '3.1.0' };
  const { cwd, env } = vaultRoot(await vaultServer(), { '.terraform.lock.hcl': lockFile(versions) });
  const root = { cwd, env: { ...env, ...offlineEnv('hashicorp/vault@3.0.1', 'hashicorp/random@3.1.0') } };
  const before = contentsOf(root);
  expect(await tfdoctor(['plan'], root)).toMatchObject({ code: 0, stderr: '' });
  expect(contentsOf(root)).toEqual(before);
});

test.each([
  ['a terminal', (pid) => process.kill(-pid, 'SIGINT')],
  ['a CI runner', (pid) => process.kill(pid, 'SIGTERM')],
])('an interrupt from %s during a hung read leaves no lock and no provider', async (_, interrupt) => {
  let isHung = false;
  const vault = await vaultServer(() => new Promise(() => (isHung = true)));
  const { root, methods } = await remoteRoot(vault);
  const temporary = folder();
  const { child, done } = start(process.execPath, [CLI, 'plan'], {
    ...root,
    env: { ...root.env, TMPDIR: temporary },
    detached: true,
  });
  await until(() => isHung, 'the read');
  interrupt(child.pid);
  expect(await done).toMatchObject({ stdout: '', stderr: expect.stringContaining('interrupted') });
  expect(methods.at(-1)).toBe('UNLOCK');
  expect(vault.logins).toBe(1);
  expect(readdirSync(temporary)).toEqual([]);
});

test.each(['3.0.1', '5.9.0'])(
  'under Terragrunt, requiring %s, the provider gets the unit’s inputs and environment, and no plan is saved',
  async (version) => {
    const vault = await vaultServer(nullFor('b'));
    const names = folder({
      'terragrunt.hcl': '',
      'main.tf': '',
      'terraform.tfstate': stateText([], { outputs: { all: { value: NAMES, type: ['list', 'string'] } } }),
    });
    const { cwd, env } = vaultRoot(vault, {
      'main.tf': undefined,
      'module/main.tf': `variable "names" {\n  type = list(string)\n}\n${groupsBlock('team', []).replace('[]', 'var.names')}`,
      'module/versions.tf': `terraform {\n  required_providers {\n    vault = { version = "${version}" }\n  }\n}\n`,
      'terragrunt.hcl': `
      terraform {
        source = "./module"
        extra_arguments "plan" {
          commands  = ["plan"]
          arguments = ["-out", "\${get_terragrunt_dir()}/saved"]
          env_vars  = { VAULT_ADDR = "${vault.url}" }
        }
      }
      remote_state {
        backend  = "local"
        config   = { path = "\${get_terragrunt_dir()}/unit.tfstate" }
        generate = { path = "backend.tf", if_exists = "overwrite" }
      }
      dependency "names" { config_path = "\${get_terragrunt_dir()}/../${basename(names)}" }
      inputs = { names = dependency.names.outputs.all }`,
      'terraform.tfstate': undefined,
      'unit.tfstate': stateText([storedGroups('team', NAMES)]),
    });
    const PATH = `${join(install('terragrunt', '1.0.6'), 'bin')}:${env.PATH}`;
    const unit = { cwd, env: { ...env, PATH, VAULT_ADDR: undefined } };
    const before = contentsOf(unit);
    const result = await reportOf(['plan'], unit);
    expect(result.target.error).toBeUndefined();
    expect(summary(result)).toEqual([`error plan/panic ${addressOf('team', 'b')}`]);
    expect(contentsOf(unit).filter(([name]) => name !== '.terragrunt-cache')).toEqual(before);
  },
);

test('a Terragrunt unit and its dependency get no lock file', async () => {
  const pinned = 'terraform {\n  required_providers {\n    vault = { version = "3.0.1" }\n  }\n}\n';
  const other = folder({
    'terragrunt.hcl': '',
    'main.tf': pinned,
    'terraform.tfstate': stateText([], { outputs: { name: { value: 'x', type: 'string' } } }),
  });
  const { cwd, env } = vaultRoot(await vaultServer(), {
    '.terraform.lock.hcl': undefined,
    'versions.tf': pinned,
    'terragrunt.hcl': `dependency "other" { config_path = "../${basename(other)}" }
      inputs = { name = dependency.other.outputs.name }`,
  });
  const PATH = `${join(install('terragrunt', '1.0.6'), 'bin')}:${env.PATH}`;
  const { target } = await reportOf(['plan'], { cwd, env: { ...env, PATH } });
  expect(target).toMatchObject({ verdict: 'clear', coverage: { planned: NAMES.length } });
  expect([...readdirSync(cwd), ...readdirSync(other)]).not.toContain('.terraform.lock.hcl');
});

test('an error that a `check` block turns into a warning does not fail the plan', async () => {
  const data = 'data "vault_generic_secret" "x" { path = "identity/group/g-denied" }';
  const assertion = 'assert {\n  condition = data.vault_generic_secret.x.id != ""\n  error_message = "No."\n}';
  const vault = await vaultServer((name) => (name === 'denied' ? [403, '{}'] : healthyGroup(name)));
  const root = vaultRoot(vault, { 'check.tf': `check "c" {\n${data}\n${assertion}\n}\n` });
  expect(await reportOf(['plan'], root)).toMatchObject({ code: 0, findings: [] });
});

test('a deposed object does not hide that the bump replaces the current one', async () => {
  const env = offlineEnv('hashicorp/random@3.1.0', 'hashicorp/random@3.4.1');
  const main = `terraform {\n  required_providers {\n    random = { version = "3.1.0" }\n  }\n}
    resource "random_password" "db" {\n  length = 12\n  min_upper = 2\n}\n`;
  const root = await applied({ 'main.tf': main }, env);
  const file = join(root.cwd, 'terraform.tfstate');
  const state = JSON.parse(readFileSync(file, 'utf8'));
  const { instances } = state.resources[0];
  instances.push({ ...instances[0], deposed: '00000001' });
  writeFileSync(file, JSON.stringify(state));
  expect(summary(await reportOf(['plan'], root))).toEqual([]);
  const { findings } = await reportOf(['plan', '--provider', 'random@3.4.1'], root);
  const isSeen = ({ rule, confirmed }) => rule === 'plan/replace' || confirmed;
  expect(findings.filter(isSeen)).toMatchObject([{ address: 'random_password.db', severity: 'warning' }]);
});

test('a plan that cannot read its variables says where, and quotes no value', async () => {
  const root = vaultRoot(await vaultServer(), {
    'variables.tf': 'variable "name" {}\n',
    'bad.tfvars': `name = ${CANARY}\n`,
  });
  for (const [args, words] of [
    [['--var-file', 'bad.tfvars'], 'at bad.tfvars:1'],
    [['--', '-var', CANARY], 'It takes NAME=VALUE'],
  ]) {
    const { code, stdout, stderr } = await tfdoctor(['plan', ...args], root);
    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringContaining(words) });
    expect(stdout + stderr).not.toContain(CANARY);
  }
});

test.each(['-refresh=false', '-refresh-only=1'])('a plan with %s is not called whole', async (flag) => {
  const { stdout } = await tfdoctor(['plan', '--', flag], vaultRoot(await vaultServer()));
  expect(stdout).toContain(`Planned ${NAMES.length} instances; some of the plan was not checked.`);
});

test('a search that found no release is not suggested again', async () => {
  const { target } = await reportOf(['plan', '--find-release'], vaultRoot(await vaultServer(nullFor('b'))));
  expect(target.releaseSearches).toMatchObject([{ nearestClear: null }]);
  expect(target.steps.flatMap(({ command }) => command ?? [])).toEqual(['terraform plan']);
});

test('a refused login is not blamed on the release, and the steps keep the variables after --', async () => {
  const root = vaultRoot(await vaultServer(healthyGroup, 0), { 'prod.tfvars': '' });
  const { code, stdout } = await tfdoctor(['plan', '--', '-var-file=prod.tfvars'], root);
  expect(code).toBe(2);
  expect(stdout).toContain('terraform plan -var-file=prod.tfvars');
  expect(stdout).not.toContain('The way through');
});

test('--provider reports what the bump brings and nothing that was pending, and --find-release a way round', async () => {
  const env = offlineEnv(...['3.1.0', '3.4.1', '3.5.0'].map((version) => `hashicorp/random@${version}`));
  const password = 'resource "random_password" "db" {\n  length = 12\n  min_upper = 2\n}\n';
  const root = await applied(
    {
      '.terraform.lock.hcl': lockFile({ 'hashicorp/random': '3.1.0' }),
      'main.tf': `${password}variable "length" { default = 2 }\nresource "random_pet" "name" { length = var.length }\n`,
    },
    env,
  );
  const before = contentsOf(root);
  const pending = ['--var', 'length=3'];
  expect(summary(await reportOf(['plan', ...pending], root))).toEqual(['info plan/replace random_pet.name']);
  const { findings, target } = await reportOf(
    ['plan', '--provider', 'random@3.4.1', '--find-release', ...pending],
    root,
  );
  expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
    { rule: 'random/min-upper-dropped', address: 'random_password.db', confirmed: true },
  ]);
  expect(target.releaseSearches).toMatchObject([{ nearestClear: '3.5.0' }]);
  expect(contentsOf(root)).toEqual(before);
});

test('--find-release does not call a release clear if it fails the plan outside its own resources', async () => {
  const env = offlineEnv(...['3.1.0', '3.4.1', '3.5.0'].map((version) => `hashicorp/random@${version}`));
  // This holds at 3.1.0, is unknown at 3.4.1, which replaces the password, and fails at 3.5.0.
  const condition = 'random_password.db.id == "" || !contains(keys(random_password.db), "numeric")';
  const main = `resource "random_password" "db" {\n  length = 12\n  min_upper = 2\n}
    output "o" {\n  value = 1\n  precondition {\n  condition = ${condition}\n  error_message = "No."\n  }\n}\n`;
  const root = await applied(
    { '.terraform.lock.hcl': lockFile({ 'hashicorp/random': '3.1.0' }), 'main.tf': main },
    env,
  );
  const { target } = await reportOf(['plan', '--provider', 'random@3.4.1', '--find-release'], root);
  expect(target.releaseSearches[0].tried).toContainEqual({ version: '3.5.0', outcome: 'failing' });
});

test('an HCP workspace is planned only if its runs are local, or if the user forces that', async () => {
  const rig = await hcpRig('cloud');
  onTestFinished(rig.stop);
  const { hostname, token } = rig.settings('app');
  rig.put('app', stateText([storedGroups('team', NAMES)]));
  const vault = await vaultServer(nullFor('b'));
  const { cwd, env } = vaultRoot(vault, {
    'terraform.tfstate': undefined,
    'cloud.tf': `terraform {\n cloud {\n hostname = "${hostname}"\n organization = "acme"\n token = "${token}"\n workspaces { name = "app" }\n }\n}\n`,
  });
  const plan = (more) => reportOf(['plan'], { cwd, env: { ...env, ...rig.env, ...more } });
  const found = [`error plan/panic ${addressOf('team', 'b')}`];
  expect(summary(await plan())).toEqual(found);

  rig.hcp.named('app').mode = 'remote';
  const { logins } = vault;
  expect(await plan()).toMatchObject({ code: 1, stderr: expect.stringContaining('TF_FORCE_LOCAL_BACKEND=1') });
  expect(vault.logins).toBe(logins);
  expect(summary(await plan({ TF_FORCE_LOCAL_BACKEND: '1' }))).toEqual(found);
  expect(rig.isLocked('app')).toBe(false);
});

test.runIf(process.env.ALL_PROVIDERS)(
  'aws against moto: a bump is planned with its refresh, past a known panic',
  async () => {
    const { url, stop } = await moto();
    onTestFinished(stop);
    const env = {
      ...offlineEnv('hashicorp/aws@5.100.0', 'hashicorp/aws@6.46.0'),
      AWS_ENDPOINT_URL: url,
      AWS_REGION: 'eu-north-1',
      AWS_ACCESS_KEY_ID: 'made-up',
      AWS_SECRET_ACCESS_KEY: CANARY,
    };
    const root = await applied(
      {
        '.terraform.lock.hcl': lockFile({ 'hashicorp/aws': '5.100.0' }),
        'main.tf': `
        data "aws_caller_identity" "me" {}
        resource "aws_cloudwatch_log_group" "app" {
          count = 3
          name  = "\${data.aws_caller_identity.me.account_id}-\${count.index}"
        }
        resource "aws_sns_topic" "alerts" { name = "alerts" }`,
      },
      env,
    );
    const healthy = await reportOf(['plan', '--provider', 'aws@6.46.0'], root);
    expect(healthy.target).toMatchObject({ verdict: 'clear', coverage: { planned: 4 } });

    const file = join(root.cwd, 'terraform.tfstate');
    const [state, broken] = [file, 'fixtures/aws/flow-log-null-group/broken.tfstate'].map((name) =>
      JSON.parse(readFileSync(name, 'utf8')),
    );
    writeFileSync(file, JSON.stringify({ ...state, resources: [...state.resources, ...broken.resources] }));
    const { findings, stdout } = await reportOf(['plan', '--provider', 'aws@6.46.0'], root);
    expect(findings.filter(({ severity }) => severity !== 'info')).toMatchObject([
      { rule: 'aws/flow-log-null-group', address: 'aws_flow_log.main', confirmed: true, fix: expect.anything() },
    ]);
    expect(stdout).not.toContain(CANARY);
  },
);
