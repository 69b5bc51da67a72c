// The forecast, with the real programs and providers. Every root is planned as a fresh clone would be.
import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test } from 'vitest';
import { canCutNetwork } from '../../src/provider/sandbox';
import { install, offlineEnv, terraform } from '../support/binaries';
import { CLI, exec, folder, reportOf, start, until } from '../support/cli';
import { standIn } from '../support/loopback';
import { resourceOf, stateText } from '../support/states';
import { converse } from '../support/terminal';

// random 3.4.1 replaces a password that has min_upper, and a pet that has a null keeper.
const RANDOM = ['hashicorp/random@3.1.0', 'hashicorp/random@3.4.1'];
const BUMP = ['--provider', 'random@3.4.1'];
const PASSWORD = 'resource "random_password" "db" {\n  length    = 20\n  min_upper = 2\n}\n';

async function run(cli, options, ...commands) {
  for (const command of commands) {
    const { code, stdout, stderr } = await exec(cli, command.split(' '), options);
    expect(code, stdout + stderr).toBe(0);
  }
}

const CERTIFICATE_REQUEST = `resource "tls_cert_request" "a" {
        key_algorithm   = "ECDSA"
        private_key_pem = var.key
        subject { common_name = "a.test" }
      }`;

const patchingRule = (type, attribute, from, to) => `id: random/${attribute}
title: A made-up fault
provider: hashicorp/random
types: [${type}]
versions: [{ introduced: 3.0.0 }]
effect: error
when:
  - { attribute: ${attribute}, equals: ${from} }
message: It is wrong.
advice: Patch it.
patch: { safety: safe, summary: Set it., edits: [{ set: ${attribute}, value: ${to} }] }
evidence: { basis: reproduced, note: Made up for a test., links: [] }
`;

const commitAll = (cwd, ...more) =>
  run('git', { cwd }, 'init -q', 'add .', '-c user.name=a -c user.email=a@example.com commit -qm a', ...more);

const withTerragrunt = (env) => ({
  ...env,
  TG_TF_PATH: 'terraform',
  PATH: `${dirname(join(install('terragrunt', '1.0.6'), 'bin/terragrunt'))}:${env.PATH}`,
});

async function applied(files, { cli = 'terraform', root = '', providers = RANDOM, before = [] } = {}) {
  const top = folder(files);
  const cwd = join(top, root);
  const old = providers.filter((provider) => provider !== RANDOM[1]);
  await run(cli, { cwd, env: offlineEnv(...old) }, 'init', ...before, 'apply -auto-approve');
  rmSync(join(cwd, '.terraform'), { recursive: true });
  return { top, cwd, env: { ...offlineEnv(...providers), TMPDIR: folder() } };
}

const lockOf = (type, version) => `provider "registry.terraform.io/hashicorp/${type}" {\n  version = "${version}"\n}\n`;

const digestOf = (top) =>
  readdirSync(top, { recursive: true, encoding: 'utf8' })
    .sort()
    .reduce(
      (hash, name) => hash.update(name).update(statSync(join(top, name)).isFile() ? readFileSync(join(top, name)) : ''),
      createHash('sha256'),
    )
    .digest('hex');

async function forecast(root, ...args) {
  const result = await reportOf(['check', '--forecast', ...args], root);
  expect(result.target.error).toBeUndefined();
  const alarms = result.findings.filter(
    ({ rule, confirmed, severity }) => (confirmed || rule.startsWith('plan/')) && severity !== 'info',
  );
  return { ...result, alarms, notPlanned: result.target.coverage.notPlanned ?? [] };
}

/** Stands where a real backend or service would. */
async function listener(answer = () => [404]) {
  const server = await standIn(answer);
  onTestFinished(server.stop);
  return server;
}

/** A module registry on loopback, which the CLI configuration names `modules.test`. It has one module, at 1.2.0. */
async function withRegistry(env, files) {
  const repository = folder(files);
  await commitAll(repository);
  const { url, requests } = await listener(({ url }) =>
    url.pathname.endsWith('/versions')
      ? [200, { modules: [{ versions: [{ version: '1.2.0' }] }] }]
      : [204, '', { 'x-terraform-get': `git::file://${repository}` }],
  );
  const host = `host "modules.test" {\n  services = { "modules.v1" = "${url}/" }\n}\n`;
  const settings = folder({ rc: readFileSync(env.TF_CLI_CONFIG_FILE, 'utf8') + host });
  return { requests, env: { ...env, TF_CLI_CONFIG_FILE: join(settings, 'rc') } };
}

const stateWithOutput = (value) =>
  JSON.stringify({
    version: 4,
    terraform_version: '1.5.7',
    serial: 1,
    lineage: value,
    outputs: { name: { value, type: 'string' } },
  });

describe.each(['terraform', 'tofu'])('with %s', (cli) => {
  test('a root with outside modules and remote states is planned, and reaches nothing', async () => {
    const { requests, url } = await listener();
    const REMOTE_STATES = `
      data "terraform_remote_state" "peer" {
        for_each = toset(["east", "west"])
        backend  = "local"
        config   = { path = "../\${each.key}.json" }
      }`;
    const root = await applied(
      {
        'shared/prefix.txt': 'pet',
        'envs/east.json': stateWithOutput('one'),
        'envs/west.json': stateWithOutput('two'),
        'modules/db/main.tf': `${PASSWORD}output "password" { value = random_password.db.result }`,
        'envs/prod/peers.tf': REMOTE_STATES,
        'envs/prod/main.tf': `
          module "db" { source = "../../modules/db" }
          resource "random_id" "follower" {
            byte_length = 4
            keepers     = { password = module.db.password }
          }
          resource "random_pet" "old" {
            for_each = data.terraform_remote_state.peer
            prefix   = "\${file("../../shared/prefix.txt")}-\${terraform.workspace}-\${each.value.outputs.name}"
          }`,
      },
      { cli, root: 'envs/prod' },
    );
    const main = join(root.cwd, 'main.tf');
    const moved =
      'moved {\n from = random_pet.old\n to = random_pet.new\n}\nimport {\n to = random_uuid.later\n id = "x"\n}\nresource "random_uuid" "later" {}';
    writeFileSync(main, `${readFileSync(main, 'utf8').replace('"old"', '"new"')}\n${moved}\n`);
    writeFileSync(join(root.cwd, 'backend.tf'), `terraform {\n  backend "http" { address = "${url}/state" }\n}\n`);
    writeFileSync(
      join(root.cwd, 'zz_override.tf.json'),
      JSON.stringify({
        terraform: { backend: { http: { address: `${url}/other` } } },
        data: { terraform_remote_state: { peer: { backend: 'http' } } },
      }),
    );
    for (const name of ['east', 'west']) rmSync(join(root.top, `envs/${name}.json`));
    const digest = digestOf(root.top);

    const env = { ...root.env, TF_CLI_ARGS_plan: '-destroy', TF_DATA_DIR: 'elsewhere' };
    const { alarms, target, notPlanned, stdout } = await forecast({ ...root, env }, 'terraform.tfstate', ...BUMP);
    expect(alarms.map(({ address, path }) => [address, path[0]])).toEqual([
      ['module.db.random_password.db', 'min_upper'],
      ['random_id.follower', 'keepers'],
    ]);
    expect(alarms[0].detail).toContain('random_id.follower');
    expect(target.coverage.planned).toBe(4);
    expect(notPlanned).toMatchObject([{ addresses: ['random_uuid.later'], reason: /imported/ }]);
    const { resources } = JSON.parse(readFileSync(join(root.cwd, 'terraform.tfstate'), 'utf8'));
    expect(stdout).not.toContain(resources.find(({ name }) => name === 'db').instances[0].attributes.result);
    expect(requests).toEqual([]);
    expect(digestOf(root.top)).toBe(digest);
    expect(readdirSync(root.env.TMPDIR)).toEqual([]);
  });

  test("a registry module's remote state is cut off, whether the module is installed or not", async () => {
    const peer = await listener(() => [200, stateWithOutput('one')]);
    const { env, requests } = await withRegistry(offlineEnv(...RANDOM), {
      'main.tf': 'module "inner" { source = "./inner" }\n',
      'inner/main.tf': `${PASSWORD}
        data "terraform_remote_state" "peer" {\n backend = "http"\n config = { address = "${peer.url}" }\n}
        resource "random_id" "a" {\n byte_length = 4\n prefix = data.terraform_remote_state.peer.outputs.name\n}`,
    });
    const cwd = folder({
      'main.tf': `module "db" {\n source = "modules.test/acme/db/random"\n version = "~> 1.0"\n}
        terraform {\n required_providers { random = { version = "3.1.0" } }\n}`,
    });
    await run(cli, { cwd, env }, 'init', 'apply -auto-approve');
    for (const isInstalled of [true, false]) {
      rmSync(join(cwd, isInstalled ? '.terraform/providers' : '.terraform'), { recursive: true });
      const digest = digestOf(cwd);
      requests.length = peer.requests.length = 0;
      const { alarms, notPlanned } = await forecast({ cwd, env }, ...BUMP);
      expect(alarms.map(({ address }) => address)).toEqual(['module.db.module.inner.random_password.db']);
      expect([notPlanned, peer.requests, requests.length === 0]).toEqual([[], [], isInstalled]);
      expect(digestOf(cwd)).toBe(digest);
    }
  });

  test("--var chooses a module's source", async () => {
    const variable = `variable "kind" {\n type = string\n default = "absent"\n ${cli === 'tofu' ? '' : 'const = true'}\n}`;
    const cwd = folder({
      '.terraform.lock.hcl': lockOf('random', '3.1.0'),
      'main.tf': `${variable}\nmodule "db" { source = "./\${var.kind}" }\n`,
      'db/main.tf': 'resource "random_pet" "a" { absent = 1 }\n',
    });
    const args = ['check', '--forecast', ...BUMP, '--var=kind=db', '--binary', cli];
    const { target } = await reportOf(args, { cwd, env: offlineEnv(...RANDOM) });
    expect(target.coverage.notPlanned).toMatchObject([{ addresses: ['module.db.random_pet.a'] }]);
  });

  test("a remote backend's state is read, and neither locked nor written", async () => {
    const root = await applied({ 'main.tf': PASSWORD }, { cli });
    const state = readFileSync(join(root.cwd, 'terraform.tfstate'));
    rmSync(join(root.cwd, 'terraform.tfstate'));
    const { url, requests } = await listener(() => [200, state]);
    const backend = `backend "http" {\n address = "${url}"\n lock_address = "${url}"\n}`;
    writeFileSync(join(root.cwd, 'backend.tf'), `terraform {\n${backend}\n}\n`);
    const { alarms, notPlanned } = await forecast(root, ...BUMP);
    expect([alarms.map(({ address }) => address), notPlanned]).toEqual([['random_password.db'], []]);
    expect(requests.map(({ method }) => method)).toEqual(['GET']);
  });

  test('every invalid line is given in one run, even behind another and in a downloaded module', async () => {
    const release = (name, more) =>
      `resource "helm_release" "${name}" {\n  name  = "${name}"\n  chart = "./chart"\n${more}\n}\n`;
    const set = (value) => `  set {\n    name  = "a"\n    value = ${value}\n  }`;
    const repository = folder({ 'main.tf': release('inner', set('"b"')) });
    await commitAll(repository, 'tag v1.2.0');
    const cwd = folder({
      '.terraform.lock.hcl': lockOf('helm', '2.17.0'),
      'chart/Chart.yaml': 'apiVersion: v2\nname: chart\nversion: 0.1.0\n',
      'main.tf': release('first', set('"b"')) + release('second', set('helm_release.first.name')),
      'module.tf': `\nmodule "theirs" { source = "git::file://${repository}?ref=v1.2.0" }\n`,
      'outputs.tf': 'output "revision" { value = helm_release.second.metadata[0].revision }\n',
    });
    const env = offlineEnv('hashicorp/helm@2.17.0', 'hashicorp/helm@3.1.2');
    const { alarms, code } = await forecast({ cwd, env }, '--provider', 'helm@3.1.2', '--binary', cli);
    expect(code).toBe(2);
    expect(
      alarms.map(({ rule, address, location }) => `${rule} ${address} ${location.file}:${location.line}`).sort(),
    ).toEqual([
      'plan/invalid helm_release.first main.tf:4',
      'plan/invalid helm_release.second main.tf:12',
      'plan/invalid module.theirs.helm_release.inner module.tf:2',
      // OpenTofu sees this only once the release has a stored value.
      ...(cli === 'tofu' ? [] : ['plan/invalid output.revision outputs.tf:1']),
    ]);
    expect(alarms.find(({ address }) => address.startsWith('module')).detail).toMatch(
      /main\.tf:4 in the module .* v1\.2\.0/,
    );
  });
});

test('an encrypted state is planned', async () => {
  const encryption = `terraform {
    encryption {
      key_provider "pbkdf2" "a" { passphrase = "a made-up passphrase for a test" }
      method "aes_gcm" "a" { keys = key_provider.pbkdf2.a }
      state {\n method = method.aes_gcm.a\n enforced = true\n}
    }
  }\n`;
  const root = await applied({ 'main.tf': encryption + PASSWORD }, { cli: 'tofu' });
  const digest = digestOf(root.top);
  const { alarms, notPlanned } = await forecast(root, ...BUMP);
  expect([alarms.map(({ address }) => address), notPlanned]).toEqual([['random_password.db'], []]);
  expect([digestOf(root.top), readdirSync(root.env.TMPDIR)]).toEqual([digest, []]);
});

test.runIf(canCutNetwork())('the plan has no network, and starts no provisioner plugin', async () => {
  const root = await applied({ 'main.tf': PASSWORD });
  const notes = folder();
  const script = (file, text) => writeFileSync(file, `#!/bin/sh\n${text}\n`, { mode: 0o755 });
  const binary = join(folder(), 'terraform');
  script(binary, `[ "$1" = plan ] && readlink /proc/self/ns/net >${notes}/network\nexec ${terraform()} "$@"`);
  script(join(root.cwd, 'terraform-provisioner-own'), `touch ${notes}/provisioner`);
  writeFileSync(join(root.cwd, 'more.tf'), 'resource "random_pet" "a" {\n  provisioner "own" {}\n}\n');
  const { alarms } = await forecast(root, ...BUMP, '--binary', binary);
  expect([alarms.length, readdirSync(notes)]).toEqual([1, ['network']]);
  expect(readFileSync(join(notes, 'network'), 'utf8').trim()).not.toBe(readlinkSync('/proc/self/ns/net'));
});

test('a terminal shows the progress', async () => {
  const { screen } = await converse(['check', '--forecast', ...BUMP], [], await applied({ 'main.tf': PASSWORD }));
  expect(screen).toMatch(/Planning .* at the new versions.*random_password\.db/s);
});

test('the chosen workspace is the one that is planned', async () => {
  const counted = PASSWORD.replace('{\n', '{\n  count = terraform.workspace == "blue" ? 1 : 0\n');
  const root = await applied({ 'main.tf': counted }, { before: ['workspace new blue'] });
  const { alarms } = await forecast(root, '--workspace', 'blue', ...BUMP);
  expect(alarms.map(({ address }) => address)).toEqual(['random_password.db[0]']);
});

test('without a variable it still validates, and says what it left out', async () => {
  const cwd = folder({
    '.terraform.lock.hcl': lockOf('tls', '3.1.0'),
    'values.tfvars': 'key = "not a key"',
    'main.tf': `variable "key" {}\n${CERTIFICATE_REQUEST}`,
  });
  const root = { cwd, env: offlineEnv('hashicorp/tls@3.1.0', 'hashicorp/tls@4.0.4') };
  const unset = await forecast(root, '--provider', 'tls@4.0.4');
  expect(unset.alarms).toMatchObject([{ rule: 'plan/invalid', path: ['key_algorithm'], location: { line: 3 } }]);
  expect(unset.notPlanned).toMatchObject([{ reason: expect.stringContaining('variable key'), addresses: [] }]);
  expect((await forecast(root, '--provider', 'tls@4.0.4', '--var-file', 'values.tfvars')).notPlanned).toEqual([]);
});

test('what was pending or failing before the bump is not blamed on it, and is no pass', async () => {
  const root = await applied({
    'main.tf': `resource "random_id" "a" { byte_length = 4 }
      resource "random_id" "b" { byte_length = 4 }
      resource "random_pet" "a" {}`,
  });
  writeFileSync(join(root.cwd, 'a_override.tf'), 'resource "random_id" "a" { byte_length = 5 }\n');
  expect(await forecast(root, ...BUMP)).toMatchObject({ alarms: [], notPlanned: [] });
  writeFileSync(join(root.cwd, 'b_override.tf'), 'resource "random_pet" "a" { prefix = file(random_id.b.hex) }\n');
  expect(await forecast(root, ...BUMP)).toMatchObject({ code: 0, target: { verdict: 'unknown' } });
  const failing = await forecast(root, ...BUMP, '--require-coverage');
  expect(failing).toMatchObject({ alarms: [], code: 1 });
  expect(failing.notPlanned[0]).toMatchObject({
    addresses: ['random_pet.a'],
    reason: expect.stringContaining('without the bump too'),
  });
});

describe('without an old version', () => {
  const noOldVersion = expect.stringContaining('no old version');
  const edit = ({ cwd }, files) => {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(cwd, name), text);
  };

  test('a replacement that the configuration does not ask for is a warning, and a pending edit is not', async () => {
    const pet = 'resource "random_pet" "a" { keepers = { a = "a", b = null } }\n';
    const other = PASSWORD.replace('"db"', '"other"').replace('20', '24');
    const root = await applied({ 'main.tf': pet + PASSWORD + other });
    // As after `init -upgrade`. The two passwords have the same id.
    edit(root, {
      '.terraform.lock.hcl': lockOf('random', '3.4.1'),
      'main.tf': pet + PASSWORD + other.replace('24', '20'),
    });
    const { findings } = await forecast(root);
    const severitiesAt = (at) => findings.filter(({ address }) => address === at).map(({ severity }) => severity);
    expect(severitiesAt('random_pet.a')).toContain('warning');
    expect(findings.filter(({ rule }) => rule === 'plan/replace')).toMatchObject([
      { address: 'random_password.other', severity: 'info' },
    ]);
  });

  test('so is one for empty values that the old version stored, and its rule alone reports it', async () => {
    const request = CERTIFICATE_REQUEST.replace('var.key', 'tls_private_key.a.private_key_pem');
    const main = `resource "tls_private_key" "a" { algorithm = "ECDSA" }\n${request}`;
    const root = await applied({ 'main.tf': main }, { providers: ['hashicorp/tls@3.1.0'] });
    edit(root, { '.terraform.lock.hcl': lockOf('tls', '4.0.4'), 'main.tf': main.replace(/key_algorithm.*/, '') });
    const { findings, target } = await forecast({ ...root, env: offlineEnv('hashicorp/tls@4.0.4') });
    expect(findings).toMatchObject([{ rule: 'tls/empty-subject-fields', confirmed: true }]);
    expect(target.coverage.gaps).toEqual([]);
  });

  test('pending edits raise no alarm, and are clear only if the old version is stated', async () => {
    const main = (length, keepers) => `resource "random_id" "a" { byte_length = ${length} }
      resource "random_id" "b" {\n byte_length = 4\n keepers = { ${keepers} }\n}\n`;
    const root = await applied({ 'main.tf': `${main(4, 'x = 1, y = 2')}resource "random_pet" "gone" {}\n` });
    expect((await forecast(root)).target.verdict).toBe('clear');
    edit(root, { 'main.tf': main(5, 'x = 1') });
    expect(await forecast(root)).toMatchObject({
      code: 0,
      alarms: [],
      target: { verdict: 'unknown', coverage: { gaps: [expect.stringContaining('3 planned changes')] } },
    });
    expect(await forecast(root, '--from', 'random@3.1.0')).toMatchObject({ code: 0, target: { verdict: 'clear' } });
  });

  test('--find-release does not call a release clear that replaces the same object', async () => {
    const root = await applied({ 'main.tf': 'resource "random_pet" "a" { length = 3 }\n' });
    edit(root, { 'main.tf': 'resource "random_pet" "a" {}\n' });
    const { alarms, target } = await forecast(root, '--find-release');
    expect(alarms).toMatchObject([{ rule: 'plan/replace', path: ['length'] }]);
    expect(target.releaseSearches).toMatchObject([{ nearestClear: null }]);
  });

  test('with --provider and no lock file, a replacement counts as new, and an error is not called old', async () => {
    const id = (name, length) => `resource "random_id" "${name}" { byte_length = ${length} }\n`;
    const root = await applied({ 'main.tf': id('a', 4) + id('b', 4) });
    rmSync(join(root.cwd, '.terraform.lock.hcl'));
    edit(root, { 'main.tf': `${id('a', 5)}${id('b', 4)}resource "random_pet" "a" { prefix = file(random_id.b.hex) }` });
    expect(await forecast(root, ...BUMP)).toMatchObject({
      code: 2,
      alarms: [{ rule: 'plan/replace', detail: expect.stringContaining('--from') }],
      notPlanned: [{ reason: noOldVersion }],
    });
  });
});

test('a forecast that could plan nothing is an error', async () => {
  const root = await applied({ 'main.tf': 'resource "random_pet" "a" {}\n' });
  for (const [main, words] of [
    ['variable "size" {}\nresource "random_pet" "a" {}\n', 'variable size'],
    ['resource "random_pet" "a" { prefix = file("absent.txt") }\n', 'without the bump too'],
    [undefined, 'no configuration'],
  ]) {
    if (main) writeFileSync(join(root.cwd, 'main.tf'), main);
    else rmSync(join(root.cwd, 'main.tf'));
    expect(await reportOf(['check', '--forecast', ...BUMP], root)).toMatchObject({
      code: 1,
      target: { verdict: 'unknown', error: expect.stringMatching(`could not plan anything.*${words}`) },
    });
  }
});

test('where nothing is stored, a forecast that could plan nothing is only a gap', async () => {
  const main = 'variable "size" {}\nresource "random_pet" "a" {}\n';
  const cwd = folder({
    'shared/main.tf': main,
    'emptied/main.tf': main,
    'emptied/terraform.tfstate': stateText([]),
    'removed/terraform.tfstate': stateText([]),
  });
  const check = (...more) =>
    exec(process.execPath, [CLI, 'check', '--recursive', '--forecast', ...BUMP, ...more], {
      cwd,
      env: offlineEnv(...RANDOM),
    });
  const { code, stdout } = await check();
  expect([code, stdout.match(/^UNKNOWN/gm).length]).toEqual([0, 3]);
  expect(stdout).not.toContain('nothing to compare');
  expect((await check('--require-coverage')).code).toBe(1);
});

test('a change is put down to another object only if one that it depends on changes', async () => {
  const main = `resource "random_pet" "tainted" {}
    resource "random_pet" "follower" { prefix = random_pet.tainted.id }
    resource "random_pet" "always" { prefix = timestamp() }\n`;
  const root = await applied({ 'main.tf': `${main}resource "random_pet" "gone" { prefix = random_pet.tainted.id }` });
  await run('terraform', root, 'init', 'taint random_pet.tainted');
  writeFileSync(join(root.cwd, 'main.tf'), main);
  const { findings } = await forecast(root);
  const saying = (words) => findings.filter(({ detail }) => detail?.includes(words)).map(({ address }) => address);
  expect(saying('comes from another object')).toEqual(['random_pet.follower']);
  expect(saying('also changes or replaces random_pet.follower.')).toEqual(['random_pet.tainted']);
});

test('fix writes no patch that the forecast could not try', async () => {
  const root = await applied({ 'main.tf': 'resource "random_pet" "a" {}\n' });
  writeFileSync(join(root.cwd, 'more.tf'), 'variable "size" {}\n');
  const rules = folder({ 'length.yaml': patchingRule('random_pet', 'length', 2, 3) });
  const digest = digestOf(root.top);
  const { code, target } = await reportOf(['fix', '--forecast', '--yes', '--rules', rules], root);
  expect([code, target.error, digestOf(root.top)]).toEqual([1, expect.stringContaining('variable size'), digest]);
});

test.runIf(process.env.ALL_PROVIDERS)('a provider argument that has become required is a note', async () => {
  const env = offlineEnv(...['3.62.1', '4.59.0', '4.74.0'].map((version) => `hashicorp/azurerm@${version}`));
  const notes = async (from, to, line = '', more = {}) => {
    const cwd = folder({
      '.terraform.lock.hcl': lockOf('azurerm', from),
      'main.tf': `provider "azurerm" {\n features {}\n ${line}\n}
        resource "azurerm_resource_group" "a" {\n name = "a"\n location = "westeurope"\n}`,
    });
    const { code, findings } = await forecast({ cwd, env: { ...env, ...more } }, '--provider', `azurerm@${to}`);
    expect(code).toBe(0);
    return findings.map(({ rule, path, location }) => `${rule} ${path} ${location.file}:${location.line}`);
  };
  const id = '00000000-0000-0000-0000-000000000000';
  expect(await notes('3.62.1', '4.59.0')).toEqual(['plan/setting subscription_id main.tf:1']);
  expect(await notes('3.62.1', '4.59.0', `subscription_id = "${id}"`)).toEqual([]);
  expect(await notes('3.62.1', '4.59.0', '', { ARM_SUBSCRIPTION_ID: id })).toEqual([]);
  expect(await notes('3.62.1', '4.74.0')).toEqual([]);
  expect(await notes('4.59.0', '4.59.0')).toEqual([]);
});

test('a CLI that is killed is not held against the release', async () => {
  const root = await applied({ 'main.tf': 'resource "random_pet" "a" {}\n' });
  const binary = join(folder(), 'terraform');
  writeFileSync(binary, `#!/bin/sh\n[ "$1" = plan ] && kill -9 $$\nexec ${terraform()} "$@"\n`, { mode: 0o755 });
  const { code, target } = await reportOf(['check', '--forecast', ...BUMP, '--binary', binary], root);
  expect([code, target.error, target.wayThrough]).toEqual([1, expect.stringContaining('ended by SIGKILL'), []]);
});

test('after Ctrl-C, the CLI does not outlive the forecast', async () => {
  const root = await applied({ 'main.tf': PASSWORD });
  const [binary, beats] = ['terraform', 'beats'].map((name) => join(folder(), name));
  // Like Terraform, it takes its time over an interrupt.
  const slowPlan = `trap '' INT; for i in $(seq 50); do echo >>${beats}; sleep 0.1; done; exit`;
  writeFileSync(binary, `#!/bin/sh\nif [ "$1" = plan ]; then ${slowPlan}; fi\nexec ${terraform()} "$@"\n`, {
    mode: 0o755,
  });
  const { child, done } = start(process.execPath, [CLI, 'check', '--forecast', '--binary', binary], root);
  await until(() => existsSync(beats), 'the plan');
  child.kill('SIGINT');
  expect((await done).code).toBe(130);
  const { size } = statSync(beats);
  await sleep(500);
  expect(statSync(beats).size).toBe(size);
});

test('a data source is answered from the state, and its program never runs', async () => {
  const block = (
    name,
  ) => `data "external" "${name}" { program = ["sh", "-c", "touch $0; echo '{\\"word\\": \\"${name}\\"}'", "${marker}"] }
    resource "random_pet" "${name}" { prefix = data.external.${name}.result.word }\n`;
  const marker = join(folder(), 'ran');
  const root = await applied(
    { 'main.tf': block('one') + block('two') },
    { providers: [...RANDOM, 'hashicorp/external@2.3.5'] },
  );
  rmSync(marker);
  writeFileSync(join(root.cwd, 'more.tf'), block('three'));
  const { alarms, notPlanned, target } = await forecast(root, ...BUMP);
  expect([alarms, target.coverage.planned, existsSync(marker)]).toEqual([[], 2, false]);
  expect(notPlanned).toMatchObject([{ addresses: ['data.external.three'] }]);
});

test('vault is configured with made-up settings, and never hears of the real server', async () => {
  const { requests, url } = await listener();
  const cwd = folder({
    '.terraform.lock.hcl': lockOf('vault', '3.0.1'),
    'main.tf': `provider "vault" {\n address = "${url}"\n token = "real-token"\n}
      data "vault_policy_document" "a" {\n rule {\n path = "a"\n capabilities = ["read"]\n}\n}
      resource "vault_policy" "a" {\n name = "a"\n policy = data.vault_policy_document.a.hcl\n}
      resource "vault_mount" "a" {\n path = "a"\n type = "kv"\n}`,
  });
  const env = offlineEnv('hashicorp/vault@3.0.1', 'hashicorp/vault@5.9.0');
  expect(await forecast({ cwd, env }, '--provider', 'vault@5.9.0')).toMatchObject({ alarms: [], notPlanned: [] });
  expect(requests).toEqual([]);
});

test('a type that is gone does not hide what depends on it', async () => {
  const stored = (type, attributes) => resourceOf('hashicorp/vault', `${type}.a`, [{ schema_version: 0, attributes }]);
  const cwd = folder({
    '.terraform.lock.hcl': lockOf('vault', '3.0.1'),
    'terraform.tfstate': stateText([
      stored('vault_gone', { id: 'a' }),
      stored('vault_policy', { id: 'a', name: 'a', policy: 'a' }),
    ]),
    'main.tf': `resource "vault_gone" "a" {}
      resource "vault_policy" "a" {\n name = "a"\n policy = vault_gone.a.id\n depends_on = [vault_gone.a]\n}
      resource "vault_mount" "a" {\n path = vault_policy.a.name\n type = "kv"\n absent = true\n}`,
  });
  const { findings, target } = await forecast(
    { cwd, env: offlineEnv('hashicorp/vault@5.9.0') },
    '--provider',
    'vault@5.9.0',
    '--from',
    'vault@5.9.0',
  );
  expect(findings.filter(({ rule }) => rule.startsWith('plan/')).map(({ address }) => address)).toEqual([
    'vault_gone.a',
    'vault_mount.a',
  ]);
  expect(target.coverage.planned).toBe(1);
});

test('a type that is gone hides nothing when only the state still has it', async () => {
  const root = await applied({ 'main.tf': PASSWORD });
  const file = join(root.cwd, 'terraform.tfstate');
  const state = JSON.parse(readFileSync(file, 'utf8'));
  const instances = [{ index_key: 'a b', schema_version: 0, attributes: { id: 'a' } }];
  state.resources.push({ ...state.resources[0], type: 'random_gone', instances });
  writeFileSync(file, JSON.stringify(state));
  const { findings, alarms } = await forecast(root, ...BUMP);
  expect(findings.map(({ address }) => address)).toContain('random_gone.db["a b"]');
  expect(alarms.map(({ address }) => address)).toContain('random_password.db');
});

test('a Terragrunt unit is planned with its inputs and generated files', async () => {
  const top = folder({
    'modules/db/main.tf': PASSWORD.replace('20', 'var.size'),
    'live/db/terragrunt.hcl': `terraform { source = "../../modules//db" }
      inputs = { size = 20 }
      generate "variables" {\n path = "variables.tf"\n if_exists = "overwrite"\n contents = "variable \\"size\\" {}"\n}
      remote_state {
        backend  = "local"
        generate = { path = "backend.tf", if_exists = "overwrite" }
        config   = { path = "\${get_terragrunt_dir()}/../db.tfstate" }
      }`,
  });
  const cwd = join(top, 'live/db');
  await run('terragrunt', { cwd, env: withTerragrunt(offlineEnv(RANDOM[0])) }, 'apply -auto-approve');
  rmSync(join(cwd, '.terragrunt-cache'), { recursive: true });
  const digest = digestOf(top);
  const { alarms, notPlanned, report } = await forecast({ cwd, env: withTerragrunt(offlineEnv(...RANDOM)) }, ...BUMP);
  expect([alarms.map(({ address }) => address), notPlanned]).toEqual([['random_password.db'], []]);
  expect(report.notices.join()).toContain('run_cmd');
  expect(digestOf(top)).toBe(digest);
});

test('a unit with a remote source and a mocked input is planned, and the mock is a gap', async () => {
  const repository = folder({
    'key/main.tf': `variable "name" {}\n${CERTIFICATE_REQUEST.replace('var.key', 'var.name')}`,
  });
  await commitAll(repository, 'tag v2');
  const backend =
    'remote_state {\n backend = "local"\n config = { path = "${get_terragrunt_dir()}/unit.tfstate" }\n}\n';
  const top = folder({
    'network/terragrunt.hcl': backend,
    'network/main.tf': '',
    'app/.terraform.lock.hcl': lockOf('tls', '3.1.0'),
    'app/terragrunt.hcl': `${backend}terraform { source = "git::file://${repository}//key?ref=v2" }
      dependency "network" {\n config_path = "../network"\n mock_outputs = { name = "mock" }\n}
      inputs = { name = dependency.network.outputs.name }`,
  });
  const env = withTerragrunt(offlineEnv('hashicorp/tls@3.1.0', 'hashicorp/tls@4.0.4'));
  const { alarms, notPlanned } = await forecast({ cwd: join(top, 'app'), env }, '--provider', 'tls@4.0.4');
  expect(alarms).toMatchObject([
    { rule: 'plan/invalid', location: { file: 'terragrunt.hcl' }, detail: expect.stringContaining(' v2') },
  ]);
  expect(notPlanned).toMatchObject([{ reason: expect.stringContaining('mock for the variable name') }]);
});

test("under --changed-since, each bumped root is compared with the base revision's version", async () => {
  const { cwd: one, env } = await applied({ 'main.tf': PASSWORD });
  const state = readFileSync(join(one, 'terraform.tfstate'));
  const rootAt = (name) => ({
    [`${name}/main.tf`]: PASSWORD,
    [`${name}/terraform.tfstate`]: state,
    [`${name}/.terraform.lock.hcl`]: lockOf('random', '3.1.0'),
  });
  const cwd = folder({ ...rootAt('a'), ...rootAt('b'), ...rootAt('c') });
  await commitAll(cwd);
  for (const name of ['a', 'b']) writeFileSync(join(cwd, name, '.terraform.lock.hcl'), lockOf('random', '3.4.1'));
  const { report, alarms } = await forecast({ cwd, env }, '--changed-since', 'HEAD');
  expect(report.targets.map(({ root, coverage }) => [root, coverage.planned])).toEqual([
    ['a', 1],
    ['b', 1],
  ]);
  expect(alarms.map(({ path }) => path[0])).toEqual(['min_upper', 'min_upper']);
});

test('an old version that cannot be had is an error, and hides nothing', async () => {
  const cwd = folder({
    '.terraform.lock.hcl': lockOf('tls', '3.1.0'),
    'main.tf': CERTIFICATE_REQUEST.replace('var.key', '"a"'),
  });
  const env = { ...offlineEnv('hashicorp/tls@4.0.4'), XDG_CACHE_HOME: folder() };
  const { target, code } = await reportOf(['check', '--forecast', '--provider', 'tls@4.0.4'], { cwd, env });
  expect([code, target.findings.map(({ rule }) => rule)]).toEqual([1, ['plan/invalid']]);
  expect(target.error).toContain('hashicorp/tls 3.1.0');
});

test('fix drops a patch that would make the plan replace something, and keeps the others', async () => {
  const root = await applied({
    'main.tf': 'resource "random_pet" "a" {}\nresource "random_shuffle" "a" { input = ["a"] }\n',
  });
  const rules = folder({
    'length.yaml': patchingRule('random_pet', 'length', 2, 3),
    'id.yaml': patchingRule('random_shuffle', 'id', '"-"', 'patched'),
  });
  const { target, stderr } = await reportOf(['fix', '--forecast', '--yes', '--rules', rules], root);
  expect(target, stderr).toBeDefined();
  expect(target.patched.map(({ rule }) => rule)).toEqual(['random/id']);
  expect(target.findings).toMatchObject([
    { rule: 'random/length', fix: null, detail: expect.stringContaining('would replace') },
  ]);
});
