import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CLI, folder, reportOf, start, tfdoctor } from '../support/cli';
import { KUBECTL, lockFile, rootFiles, SAVED_FORMS, secret, stateText } from '../support/states';

const input = stateText([secret()]);

test("the README's demo finds the fault, and shows its repair", async () => {
  const commands = readFileSync('README.md', 'utf8').match(/(?<=^node bin\/tfdoctor\.js ).*?(?= +#)/gm);
  const [checked, previewed] = await Promise.all(commands.map((line) => tfdoctor(line.split(' '), { cwd: '.' })));
  expect(checked).toMatchObject({
    code: 2,
    stdout: expect.stringMatching(/^BLOCKED {2}fixtures\/demo {2}2 errors\n\nSteps/),
  });
  expect(previewed.stdout).toContain('Would patch (safe)');
});

test.each([
  [KUBECTL, 2, 'error'],
  [['--provider', 'kubectl@2.1.0'], 0, undefined],
  [['--provider', 'registry.opentofu.org/alekc/kubectl@2.0.3'], 0, 'info'],
  [[], 2, 'warning'],
  [['--fail-on', 'error'], 0, 'warning'],
  [[...KUBECTL, '--fail-on', 'never'], 0, 'error'],
  [['--fail-on', 'never', '--require-coverage'], 1, 'warning'],
  [['--provider', 'aws@6.0.0'], 1, 'warning'],
  [['--workspace', 'eu'], 1, undefined],
])('check %j exits %i', async (args, code, severity) => {
  const result = await reportOf(['check', '-', ...args], { input });
  expect([result.code, result.findings[0]?.severity]).toEqual([code, severity]);
});

test('500 instances of one fault fit on a screen', async () => {
  const resources = Array.from({ length: 500 }, (_, index) => secret(`s${index}`));
  const { stdout } = await tfdoctor(['check', '-', ...KUBECTL], { input: stateText(resources) });
  expect(stdout.split('\n').length).toBeLessThan(36);
  expect(stdout).toContain('500 errors');
});

test('a reader that leaves early changes nothing', async () => {
  const resources = Array.from({ length: 2000 }, (_, index) => secret(`s${index}`));
  const { child, done } = start(process.execPath, [CLI, 'check', '-', '--format', 'json', ...KUBECTL], {
    input: stateText(resources),
  });
  child.stdout.destroy();
  expect(await done).toMatchObject({ code: 2, stderr: '' });
});

describe.each(Object.entries(SAVED_FORMS))('files saved with %s', (_, save) => {
  test.each([
    ['a plan', 'civo/inline-pool-update', 'plan'],
    ['an inventory', 'tanzu-mission-control/stale-node-pool', 'inventory'],
  ])('%s', async (_, rule, option) => {
    const given = JSON.parse(readFileSync(`fixtures/${rule}/case.json`, 'utf8'));
    const clean = readFileSync(join('fixtures', rule, given[option]), 'utf8');
    const files = folder({ clean, saved: save(clean) });
    const findings = async (name) =>
      (await reportOf(['check', `fixtures/${rule}/broken.tfstate`, `--${option}`, join(files, name)], { cwd: '.' }))
        .findings;
    expect(await findings('saved')).toEqual(await findings('clean'));
    expect(await findings('saved')).toContainEqual(expect.objectContaining({ rule, severity: 'warning' }));
  });

  test('a lock file, a config file and a rule', async () => {
    const rule =
      'id: kubectl/any\ntitle: Any\nprovider: alekc/kubectl\nversions: [{ introduced: 2.0.4 }]\neffect: error\nmessage: Found.\nadvice: None.\nevidence: { basis: source, note: Made up. }\n';
    const cwd = folder({
      'terraform.tfstate': input,
      '.terraform.lock.hcl': save(lockFile({ 'alekc/kubectl': '2.0.4' })),
      '.tfdoctor.yaml': save('rules: [règles]\nignore:\n  - rule: kubectl/null-string-data\n    reason: Known.\n'),
      'règles/any.yaml': save(rule),
    });
    expect((await reportOf(['check'], { cwd })).findings).toMatchObject([
      { rule: 'kubectl/any', severity: 'error', location: { line: 2 } },
    ]);
  });
});

describe('many roots', () => {
  const fleet = () =>
    folder({
      ...rootFiles('envs/eu'),
      ...rootFiles('envs/us', [secret()], '2.1.3'),
      ...rootFiles('examples/demo'),
      ...rootFiles('envs/eu/.terraform/modules/cached'),
      'envs/new/main.tf': 'module "app" {\n  source = "../../app"\n}\n',
      'app/main.tf': '',
    });
  const ids = ({ report }) => report.targets.map(({ id }) => id);

  test('each is judged by its own lock file; child modules, caches and excludes are skipped', async () => {
    const result = await reportOf(['check', '--recursive', '--exclude', 'examples'], { cwd: fleet() });
    expect(ids(result)).toEqual(['envs/eu', 'envs/new', 'envs/us']);
    expect(result.report.targets.map(({ findings, noState }) => noState ?? findings.length)).toEqual([1, true, 0]);
  });

  test('shards merge into the whole, and a missing one is an error', async () => {
    const cwd = fleet();
    const files = [1, 2, 3].map((index) => `${index}.json`);
    for (const [at, file] of files.entries())
      await tfdoctor(['check', '--recursive', '--shard', `${at + 1}/3`, '--output', `json=${file}`], { cwd });
    expect((await reportOf(['report', ...files], { cwd })).report).toEqual(
      (await reportOf(['check', '--recursive'], { cwd })).report,
    );
    expect(await tfdoctor(['report', '1.json', '3.json'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no report of shard 2/3'),
    });
    expect((await tfdoctor(['report', 'app/main.tf'], { cwd })).stderr).toContain('app/main.tf is not a JSON report');
  });

  test('local workspaces are chosen, listed and never made', async () => {
    const cwd = folder({ ...rootFiles('.', []), 'terraform.tfstate.d/eu/terraform.tfstate': input });
    expect((await reportOf(['check'], { cwd })).target.coverage.workspacesNotExamined).toEqual(['eu']);
    expect((await tfdoctor(['check'], { cwd, env: { TF_WORKSPACE: 'eu' } })).code).toBe(2);
    expect(ids(await reportOf(['check', '--all-workspaces'], { cwd }))).toEqual(['.', '.#eu']);
    expect((await tfdoctor(['check', '--workspace', 'ue'], { cwd })).stderr).toContain('has no workspace "ue"');
  });

  test('a leftover file beside a backend is not the state', async () => {
    const cwd = folder({ ...rootFiles('.', []), 'main.tf': 'terraform {\n  backend "consul" {}\n}\n' });
    expect(await tfdoctor(['check'], { cwd })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Pass --init'),
    });
  });
});
