// Replay with real providers, installed by the real programs from a filesystem mirror.
import { appendFileSync, cpSync, readdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { PLATFORM } from '../../src/provider/install/package';
import { offlineEnv } from '../support/binaries';
import { exec, folder, reportOf, tfdoctor } from '../support/cli';
import { resourceOf, stateText } from '../support/states';

const HEALTHY = {
  'random@3.1.0 3.9.0': `
    resource "random_pet" "a" { keepers = { a = "b" } }
    resource "random_id" "a" { byte_length = 8 }
    resource "random_uuid" "a" {}
    resource "random_integer" "a" {\n min = 1\n max = 9007199254740993\n }
    resource "random_shuffle" "a" { input = ["a", "b"] }
    resource "random_string" "a" {\n length = 12\n min_upper = 2\n number = false\n }
    resource "random_password" "a" {\n length = 20\n override_special = "!"\n }`,
  'tls@3.1.0 4.3.0': `
    resource "tls_private_key" "a" { algorithm = "ECDSA" }
    resource "tls_cert_request" "a" {\n key_algorithm = "ECDSA"\n private_key_pem = tls_private_key.a.private_key_pem\n subject { common_name = "a.test" }\n }
    resource "tls_self_signed_cert" "a" {\n key_algorithm = "ECDSA"\n private_key_pem = tls_private_key.a.private_key_pem\n validity_period_hours = 9
      allowed_uses = ["cert_signing"]\n is_ca_certificate = true\n subject { common_name = "a.test" }\n }`,
  'time@0.7.2 0.14.0': `
    resource "time_static" "a" {}
    resource "time_offset" "a" { offset_days = 7 }
    resource "time_rotating" "a" { rotation_days = 30 }
    resource "time_sleep" "a" { create_duration = "1ms" }`,
  'local@2.0.0 2.9.0': 'resource "local_file" "a" {\n filename = "a.txt"\n content = "a"\n }',
};

async function applied(cli, source, configuration) {
  const options = { cwd: folder({ 'main.tf': configuration }), env: offlineEnv(source) };
  for (const args of [['init'], ['apply', '-auto-approve']]) {
    const { code, stderr } = await exec(cli, args, options);
    expect(code, stderr).toBe(0);
  }
  return options.cwd;
}

const replayFindings = ({ findings }) =>
  findings.filter(({ rule, confirmed }) => confirmed || rule.startsWith('replay/'));

test.each(Object.entries(HEALTHY))(
  'what Terraform writes with %s passes the later version',
  async (versions, configuration) => {
    const [type, old, newest] = versions.split(/[@ ]/);
    const cwd = await applied('terraform', `hashicorp/${type}@${old}`, configuration);
    const result = await reportOf(['check', '--replay', '--provider', `${type}@${newest}`], {
      cwd,
      env: offlineEnv(`hashicorp/${type}@${newest}`),
    });
    expect(replayFindings(result)).toEqual([]);
    expect(result.target.coverage.replayed).toBe(configuration.match(/resource "/g).length);
  },
);

describe.each(['terraform', 'tofu'])('getting a provider with %s', (cli) => {
  const PET = 'resource "random_pet" "a" {}';

  test('a download is kept, and the root is left alone', async () => {
    const cwd = await applied(cli, 'hashicorp/random@3.1.0', PET);
    const before = readdirSync(cwd, { recursive: true });
    const check = (env) =>
      tfdoctor(['check', '--replay', '--provider', 'random@3.9.0'], { cwd, env: { ...env, XDG_CACHE_HOME: cache } });
    const cache = folder();
    expect(await check(offlineEnv())).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(`cannot get hashicorp/random 3.9.0. ${cli} init says`),
    });
    expect((await check(offlineEnv('hashicorp/random@3.9.0'))).code).toBe(0);
    expect((await check({ PATH: folder() })).stdout).toContain('Replayed 1 of hashicorp/random');
    expect(readdirSync(cwd, { recursive: true })).toEqual(before);
  });

  test('an open version is resolved with no download, and a clear release is found', async () => {
    const cwd = folder({ 'terraform.tfstate': readFileSync('fixtures/random/password-over-72-bytes/broken.tfstate') });
    const mirrored = ['3.1.0', '3.5.0', '3.6.3', '3.9.0'].map((version) => `hashicorp/random@${version}`);
    const options = { cwd, env: { ...offlineEnv(...mirrored), XDG_CACHE_HOME: folder() } };
    const check = (version, ...args) =>
      reportOf(['check', '--binary', cli, '--provider', `random@${version}`, ...args], options);
    const resolved = async (version) => (await check(version)).target.coverage.providers[0].version;
    expect(await Promise.all(['latest', '3.5', '< 3.9'].map(resolved))).toEqual(['3.9.0', '3.5.0', '3.6.3']);
    expect((await check('4')).target.error).toBe('no release of hashicorp/random fits "~> 4.0".');
    expect(readdirSync(options.env.XDG_CACHE_HOME)).toEqual([]);
    expect((await check('3.5.0', '--replay', '--find-release')).target.releaseSearches).toMatchObject([
      { nearestClear: '3.6.3', isExhaustive: true },
    ]);
  });

  test('runs share a cache, and make a damaged download again', async () => {
    const cwd = await applied(cli, 'hashicorp/random@3.1.0', PET);
    const cache = folder();
    const env = { ...offlineEnv('hashicorp/random@3.9.0'), XDG_CACHE_HOME: cache };
    const check = async () => (await tfdoctor(['check', '--replay', '--provider', 'random@3.9.0'], { cwd, env })).code;
    expect(await Promise.all([check(), check(), check()])).toEqual([0, 0, 0]);
    const [host] = readdirSync(join(cache, 'tfdoctor/providers'));
    const release = join(cache, 'tfdoctor/providers', host, 'hashicorp/random/3.9.0');
    const [entry, ...others] = readdirSync(release);
    expect(others).toEqual([]);
    rmSync(join(release, entry));
    cpSync(folder({ 'terraform-provider-random_v3.9.0': 'cut short' }), join(release, entry), { recursive: true });
    expect(await Promise.all([check(), check()])).toEqual([0, 0]);
  });

  test("a mirror's password is not relayed", async () => {
    const cwd = await applied(cli, 'hashicorp/random@3.1.0', PET);
    const rc = 'provider_installation {\n network_mirror { url = "https://me:hunter/22@127.0.0.1:9/" }\n}\n';
    for (const text of [rc, rc.replace('hunter/22', 'hunter22')]) {
      const env = { ...offlineEnv(), TF_CLI_CONFIG_FILE: join(folder({ rc: text }), 'rc'), XDG_CACHE_HOME: folder() };
      const { code, stdout, stderr } = await tfdoctor(['check', '--replay', '--provider', 'random@3.9.0'], {
        cwd,
        env,
      });
      expect([code, stderr]).toEqual([1, expect.stringContaining('cannot get')]);
      expect(stdout + stderr).not.toContain('hunter');
    }
  });

  test('the installed copy is run only while it matches the lock file', async () => {
    const cwd = await applied(cli, 'hashicorp/random@3.9.0', PET);
    const check = () => tfdoctor(['check', '--replay'], { cwd, env: { PATH: folder(), XDG_CACHE_HOME: folder() } });
    expect((await check()).code).toBe(0);
    const [host] = readdirSync(join(cwd, '.terraform/providers'));
    const installed = join(cwd, '.terraform/providers', host, 'hashicorp/random/3.9.0', PLATFORM);
    const mirrored = realpathSync(installed);
    rmSync(installed);
    cpSync(mirrored, installed, { recursive: true });
    appendFileSync(join(installed, readdirSync(installed)[0]), 'tampered');
    expect((await check()).code).toBe(1);
  });
});

test('a map may have the key __proto__', async () => {
  const password = 'resource "random_password" "a" {\n length = 9\n keepers = { "__proto__" = "a" }\n }';
  const cwd = await applied('terraform', 'hashicorp/random@3.1.0', password);
  const env = offlineEnv('hashicorp/random@3.9.0');
  const result = await reportOf(['check', '--replay', '--provider', 'random@3.9.0'], { cwd, env });
  expect([result.code, result.target.coverage.replayed, replayFindings(result)]).toEqual([0, 1, []]);
});

test('patches that the old provider would undo are for after the merge', async () => {
  const cwd = await applied('terraform', 'hashicorp/tls@3.1.0', HEALTHY['tls@3.1.0 4.3.0']);
  const options = { cwd, env: offlineEnv('hashicorp/tls@4.3.0') };
  // These rules of the user's own do not say when to patch.
  const ruleFor = (attribute, condition, value) => `id: own/${attribute.replace(/\W+|_/g, '-')}
title: Made up
provider: hashicorp/tls
types: [tls_self_signed_cert]
versions: [{ introduced: 4.0.0 }]
effect: replace
when: [{ attribute: "${attribute}", is: ${condition} }]
message: Made up.
advice: None.
patch: { safety: safe, summary: set it, edits: [{ set: "${attribute}", value: ${value} }] }
evidence: { basis: source, note: Made up. }
`;
  const rules = folder({
    'dropped.yaml': ruleFor('set_authority_key_id', '[absent]', false),
    'kept.yaml': ruleFor('set_subject_key_id', '[null]', false),
    'refreshed.yaml': ruleFor('subject[*].country', 'empty', null),
  });
  const { findings } = await reportOf(['check', '--replay', '--provider', 'tls@4.3.0', '--rules', rules], options);
  const own = findings.filter(({ rule }) => rule.startsWith('own/'));
  expect(Object.fromEntries(own.map(({ path, fix }) => [path.at(-1), fix.when]))).toEqual({
    set_authority_key_id: 'after',
    set_subject_key_id: undefined,
    country: 'after',
  });
});

test.runIf(process.env.ALL_PROVIDERS)('upgrades that want a client pass with made-up settings', async () => {
  const resources = Object.entries({
    'aws_flow_log.a': { id: 'fl-1', log_group_name: 'a', log_destination: '' },
    // Its identity is missing, and that upgrade wants the client.
    'aws_ec2_serial_console_access.a': { id: '123456789012' },
  }).map(([address, attributes]) => resourceOf('hashicorp/aws', address, [{ attributes }]));
  const options = { input: stateText(resources), env: offlineEnv('hashicorp/aws@6.46.0') };
  const result = await reportOf(['check', '-', '--replay', '--provider', 'aws@6.46.0'], options);
  expect([result.target.coverage.replayed, replayFindings(result)]).toEqual([2, []]);
});

test('--via gives a state that Terraform plans with the target version', async () => {
  const cwd = folder({
    'main.tf': 'terraform {\n required_providers {\n helm = { source = "hashicorp/helm", version = "3.1.2" }\n }\n }',
    'terraform.tfstate': readFileSync('fixtures/helm/release-v0/broken.tfstate'),
  });
  const options = { cwd, env: offlineEnv('hashicorp/helm@3.1.2', 'hashicorp/helm@2.17.0') };
  await exec('terraform', ['init'], options);
  const plan = () => exec('terraform', ['plan', '-refresh=false'], options);
  expect((await plan()).stderr).toContain('Unable to Upgrade Resource State');
  expect((await tfdoctor(['fix', '--via', 'helm@2.17.0', '--yes', '--unsafe'], options)).stdout).toContain(
    'upgrader of hashicorp/helm 2.17.0',
  );
  expect((await plan()).code).toBe(0);
});
