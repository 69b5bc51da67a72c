// A bump as CI sees it: git, the Action's steps, and the recipes.
import {
  appendFileSync,
  chmodSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { load } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { acmeProviders, widgets } from '../support/acme';
import { install, terraform } from '../support/binaries';
import { exec, folder, reportOf, tfdoctor } from '../support/cli';
import { lockFile, resourceOf, rootFiles, secret, stateText } from '../support/states';

async function repository(files) {
  const cwd = folder(files);
  const git = async (...args) => {
    const { code, stderr } = await exec(
      'git',
      ['-c', 'user.name=test', '-c', 'user.email=test@example.test', ...args],
      { cwd },
    );
    expect(code, stderr).toBe(0);
  };
  const commit = async (changes = {}) => {
    for (const [name, content] of Object.entries(changes)) {
      mkdirSync(dirname(join(cwd, name)), { recursive: true });
      writeFileSync(join(cwd, name), content);
    }
    await git('add', '-A');
    await git('commit', '-qm', 'change');
  };
  await git('init', '-qb', 'main');
  await commit();
  await git('checkout', '-qb', 'bump');
  return { cwd, git, commit, check: (...args) => reportOf(['check', '--changed-since', 'main', ...args], { cwd }) };
}

const locked = (root, version) => ({ [`${root}/.terraform.lock.hcl`]: lockFile({ 'alekc/kubectl': version }) });
const deposed = resourceOf('alekc/kubectl', 'kubectl_manifest.old', [
  { deposed: '0a1b2c3d', attributes: { id: 'old' } },
]);

describe('--changed-since', () => {
  test('takes the bumped roots, and fails only on what the bump brings', async () => {
    const { commit, check } = await repository({
      ...rootFiles('é u', [secret(), deposed], '2.0.3'),
      ...rootFiles('us'),
      ...rootFiles('ap'),
    });
    await commit({
      ...locked('é u', '2.0.4'),
      'us/.terraform.lock.hcl': `# a comment\n${lockFile({ 'alekc/kubectl': '2.0.4' })}`,
    });
    const { code, report } = await check();
    expect(code).toBe(2);
    expect(report.targets).toMatchObject([
      { id: 'é u', findings: [{ rule: 'kubectl/null-string-data' }], suppressed: { beforeBump: 1 } },
    ]);
  });

  test('a clean result is one line, and so is no change at all', async () => {
    const { cwd, commit } = await repository(rootFiles('eu'));
    const run = () => tfdoctor(['check', '--changed-since', 'main'], { cwd });
    expect(await run()).toMatchObject({ code: 0, stdout: 'No root to examine.\n' });
    await commit(locked('eu', '2.1.3'));
    expect(await run()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^No known faults.*\n$/) });
  });

  test("what the base branch has gained since is not this branch's change", async () => {
    const { git, commit, check } = await repository(rootFiles('eu'));
    await git('checkout', '-q', 'main');
    await commit(locked('eu', '2.1.3'));
    await git('checkout', '-q', 'bump');
    expect((await check()).report.targets).toEqual([]);
  });

  test('half a bump does not pass', async () => {
    const requiring = (version) => ({
      'eu/main.tf': `terraform {\n required_providers {\n kubectl = {\n source = "alekc/kubectl"\n version = "${version}"\n }\n }\n}\n`,
    });
    const { commit, check } = await repository({ ...rootFiles('eu', [secret()], '2.0.3'), ...requiring('2.0.3') });
    await commit(requiring('2.0.4'));
    const { code, findings } = await check();
    expect(code).not.toBe(0);
    expect(findings.map(({ rule }) => rule)).toContain('core/locked-version-outside-constraint');
  });

  test('with --replay, a failure that the old version has too is left out', async () => {
    const lock = (version) => ({ '.terraform.lock.hcl': lockFile({ 'acme/acme': version }) });
    const state = stateText([widgets([{ behaviour: 'one-step' }, { behaviour: 'needs-zone', zone: null }])]);
    const { commit, check } = await repository({ ...lock('1.0.0'), 'terraform.tfstate': state });
    await commit(lock('2.0.0'));
    const { target } = await check('--replay', '--plugin-dir', acmeProviders().directory);
    expect(target).toMatchObject({
      findings: [{ rule: 'replay/error', address: 'acme_widget.w[0]' }],
      suppressed: { beforeBump: 1 },
    });
  });

  test('an unknown revision is an error', async () => {
    const { cwd } = await repository(rootFiles('eu'));
    expect(await tfdoctor(['check', '--changed-since', 'mian'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no revision "mian"'),
    });
  });
});

test("the pre-commit hook's command finds a staged bump", async () => {
  const [{ entry, files }] = load(readFileSync('.pre-commit-hooks.yaml', 'utf8'));
  const { cwd, git } = await repository(rootFiles('eu', [secret()], '2.0.3'));
  const [[name, content]] = Object.entries(locked('eu', '2.0.4'));
  writeFileSync(join(cwd, name), content);
  await git('add', '-A');
  expect(name).toMatch(new RegExp(files));
  expect((await tfdoctor(entry.split(' ').slice(1), { cwd })).code).toBe(2);
});

test("the Atlantis recipe runs the project's own Terraform, in a workspace that does not exist yet", async () => {
  const { run } = load(readFileSync('docs/recipes/atlantis.yml', 'utf8')).workflows.default.plan.steps[1];
  const bin = folder({ tfdoctor: `#!/bin/sh\nexec "${process.execPath}" "${resolve('bin/tfdoctor.js')}" "$@"\n` });
  chmodSync(join(bin, 'tfdoctor'), 0o755);
  symlinkSync(terraform(), join(bin, 'terraform1.15.5'));
  const cwd = folder({ 'main.tf': 'variable "size" {}\n', 'env/new.tfvars': 'size = 1\n' });
  const env = {
    PATH: `/usr/bin:/bin:${bin}`,
    WORKSPACE: 'new',
    ATLANTIS_TERRAFORM_DISTRIBUTION: 'terraform',
    ATLANTIS_TERRAFORM_VERSION: '1.15.5',
  };
  const { code, stderr } = await exec('sh', ['-xc', run], { cwd, env });
  expect(code, stderr).toBe(0);
  expect(stderr).toContain(`--binary ${bin}/terraform1.15.5 --var-file env/new.tfvars`);
});

async function copyOfProject() {
  const copy = folder();
  const { stdout } = await exec('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard'], { cwd: '.' });
  for (const name of stdout.split('\0').filter(Boolean)) cpSync(name, join(copy, name));
  return copy;
}

test("the Action's steps build the tool, annotate the lock file and write the summary", async () => {
  const action = load(readFileSync('action.yml', 'utf8'));
  const { cwd, commit } = await repository(rootFiles('my $(root)', [secret()], '2.0.3'));
  await commit(locked('my $(root)', '2.0.4'));
  const defaults = Object.entries(action.inputs).map(([name, input]) => [name, input.default]);
  const inputs = { ...Object.fromEntries(defaults), targets: 'my $(root)\n', 'changed-since': 'main' };
  const temporary = folder();
  const runner = {
    ...process.env,
    GITHUB_ACTION_PATH: await copyOfProject(),
    RUNNER_TEMP: temporary,
    GITHUB_OUTPUT: join(temporary, 'output'),
    GITHUB_STEP_SUMMARY: join(temporary, 'summary'),
  };
  const results = [];
  for (const { run, env = {} } of action.runs.steps.filter((step) => !step.if)) {
    const filled = Object.entries(env).map(([name, value]) => [name, inputs[/inputs\.([\w-]+)/.exec(value)[1]]]);
    results.push(
      await exec('bash', ['--noprofile', '--norc', '-eo', 'pipefail', '-c', run], {
        cwd,
        env: { ...runner, ...Object.fromEntries(filled) },
      }),
    );
  }
  expect(
    results.map(({ code }) => code),
    results[0].stderr,
  ).toEqual([0, 2]);
  expect(results[1].stdout).toContain('::error file=my $(root)/.terraform.lock.hcl,line=2,');
  expect(readFileSync(runner.GITHUB_STEP_SUMMARY, 'utf8')).toContain('kubectl_manifest.token');
  const [, reports] = /^status=2\nreports=(.+)\n$/.exec(readFileSync(runner.GITHUB_OUTPUT, 'utf8'));
  expect(readdirSync(reports)).toEqual(['report.json', 'report.md', 'report.sarif']);
});

test("the workflows pass actionlint, against the Action's own inputs", async () => {
  const workflows = readdirSync('docs/recipes').filter((name) => name.startsWith('github'));
  const local = (name) => readFileSync(`docs/recipes/${name}`, 'utf8').replace('OWNER/tfdoctor@REVISION', './tfdoctor');
  const { cwd } = await repository({
    'tfdoctor/action.yml': readFileSync('action.yml'),
    ...Object.fromEntries(workflows.map((name) => [`.github/workflows/${name}`, local(name)])),
  });
  const lint = () => exec(join(install('actionlint', '1.7.12'), 'bin/actionlint'), [], { cwd });
  expect(await lint()).toMatchObject({ code: 0, stdout: '' });
  appendFileSync(join(cwd, '.github/workflows/github-bump.yml'), '          no-such-input: true\n');
  expect((await lint()).stdout).toContain('no-such-input');
});

test('the packed package works outside the checkout, as a command and as a library', async () => {
  const [project, elsewhere] = [await copyOfProject(), folder({ 'package.json': '{}', ...rootFiles('eu') })];
  const npm = (cwd, ...args) => exec('npm', args, { cwd, env: process.env });
  const tarball = (await npm(project, 'pack', '--silent')).stdout.trim().split('\n').at(-1);
  expect((await npm(elsewhere, 'install', join(project, tarball))).code).toBe(0);
  const script =
    'import { check } from "tfdoctor"; console.log((await check({ targets: ["eu"] })).targets[0].findings[0].rule)';
  expect((await exec(process.execPath, ['--input-type=module', '-e', script], { cwd: elsewhere })).stdout).toBe(
    'kubectl/null-string-data\n',
  );
  expect(
    (await exec(join(elsewhere, 'node_modules/.bin/tfdoctor'), ['fix', 'eu', '--yes'], { cwd: elsewhere })).code,
  ).toBe(0);
});
