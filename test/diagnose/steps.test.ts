import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { commandLinesFor } from '../../src/diagnose/command-lines';
import { stepsFor } from '../../src/diagnose/steps';
import { waysThrough } from '../../src/diagnose/way-through';
import { check, mergeReports, renderReport } from '../../src/index';
import { PLAN_RULES } from '../../src/plan/rules';
import { parseProvider } from '../../src/terraform/provider-address';
import { parseVersion } from '../../src/terraform/version';
import { CLI, exec, folder } from '../support/cli';
import { madeUpRule } from '../support/rules';
import { lockFile, resourceOf, rootFiles, secret, stateText } from '../support/states';

const patch = (more) => ({ safety: 'safe', summary: 'store a size', edits: [{ set: 'size', value: 1 }], ...more });

/** Roots locked at acme 1.0.0, with one rule that fires from 2.0.0 on. */
function estate(rule, names = ['a']) {
  const document = madeUpRule({
    id: 'acme/null-size',
    title: 'No size',
    versions: [{ introduced: '2.0.0' }],
    when: [{ attribute: 'size', is: null }],
    advice: 'Give it a size.',
    ...rule,
  });
  const state = stateText([resourceOf('acme/acme', 'acme_a.b', [{ attributes: { size: null } }])]);
  const files = names.flatMap((name) => [
    [`${name}/terraform.tfstate`, state],
    [`${name}/.terraform.lock.hcl`, lockFile({ 'acme/acme': '1.0.0' })],
  ]);
  const top = folder({ 'rules/a.yaml': JSON.stringify(document), ...Object.fromEntries(files) });
  const options = { targets: names.map((name) => join(top, name)), rules: [join(top, 'rules')] };
  return (version = '2.0.0', more = {}) => check({ ...options, providers: [`acme@${version}`], ...more });
}

const outline = ({ steps }) =>
  steps.map(
    ({ when, command }) =>
      `${when} ${/\b(check|fix|init|plan)\b/.exec(command?.replace(/\S*\/\S*/g, ''))?.[1] ?? 'advice'}`,
  );

test.each([
  [
    'a release with the fix comes before any patch',
    { versions: [{ introduced: '2.0.0', fixed: '2.0.1' }], patch: patch() },
    ['before check', 'before init', 'after plan'],
  ],
  ['a patch is made before the bump', { patch: patch() }, ['before fix', 'before init', 'after plan']],
  [
    'unless the old version would undo it',
    { patch: patch({ timing: 'after' }) },
    ['before init', 'after fix', 'after plan'],
  ],
  ["a skipped release's upgrader runs after it", { via: '1.5.0' }, ['before init', 'after fix', 'after plan']],
  ['anything else is advice', {}, ['before advice', 'before init', 'after plan']],
])('%s', async (_, rule, expected) => {
  const [target] = (await estate(rule)()).targets;
  expect([target.verdict, outline(target)]).toEqual(['blocked', expected]);
});

test("a step's command works as it is, whatever the root is called", async () => {
  const run = estate({ patch: patch() }, ["it's $(here)"]);
  const { command } = (await run()).targets[0].steps[0];
  const shell = await exec('sh', ['-c', `tfdoctor() { "${process.execPath}" "${CLI}" "$@"; }; ${command}`]);
  expect(shell.code, shell.stderr).toBe(0);
  expect((await run()).targets[0]).toMatchObject({ verdict: 'clear', steps: [] });
});

test('roots with the same steps share them', async () => {
  const text = await renderReport(await estate({ patch: patch() }, ['a', 'b'])(), 'text');
  expect(text.match(/^Steps for /gm)).toHaveLength(1);
  expect(text).toMatch(/tfdoctor fix \S+\/a \S+\/b --provider acme\/acme@2\.0\.0/);
});

test.each(['text', 'markdown'])('a healthy fleet with notes takes at most 15 lines of %s', async (format) => {
  const report = await estate(
    {},
    Array.from({ length: 20 }, (_, index) => `r${index}`),
  )('1.1.0');
  expect(report.targets.flatMap(({ findings }) => findings)).toHaveLength(20);
  expect((await renderReport(report, format)).split('\n').length).toBeLessThan(15);
});

test('a root whose version is not known is not clear', async () => {
  const root = folder({ 'terraform.tfstate': stateText([secret('a', {}, '{}')]) });
  expect((await check({ targets: [root] })).targets[0]).toMatchObject({
    verdict: 'unknown',
    steps: [{ when: 'before' }],
  });
});

test('two reports on one state keep the findings of both, in either order', async () => {
  const targets = [folder(rootFiles('.'))];
  const reports = await Promise.all(['2.0.4', '2.1.3'].map((at) => check({ targets, providers: [`kubectl@${at}`] })));
  for (const order of [reports, reports.toReversed(), [...reports, ...reports]]) {
    expect(mergeReports(order).targets).toMatchObject([{ verdict: 'blocked', findings: [{ severity: 'error' }] }]);
  }
});

test('Markdown gives every snippet, and says "Patched" only of what was written', async () => {
  const [target] = (await check({ targets: [folder(rootFiles('.'))] })).targets;
  const findings = Array.from({ length: 30 }, (_, index) => ({ ...target.findings[0], snippet: `snippet ${index}.` }));
  const report = { reportVersion: 1, targets: [{ ...target, findings, patched: findings }] };
  expect((await renderReport(report, 'markdown')).match(/snippet \d+\./g)).toHaveLength(30);
  for (const format of ['text', 'markdown']) expect(await renderReport(report, format)).not.toContain('Patched');
});

test('Terraform is given only the variables that the root module declares', async () => {
  const root = folder({
    ...rootFiles('.'),
    'more.tf': 'variable "own" {}\n# variable "other" {}\nmodule "a" { source = "./a" }\n',
    'a/main.tf': 'variable "other" {}\n',
  });
  const { steps } = (await check({ targets: [root], var: ['own=1', 'other=2'] })).targets[0];
  expect(steps.at(-1).command).toMatch(/ plan -var=own=\S+$/);
});

test('a step for the default workspace names it, since another may be selected', async () => {
  const files = rootFiles('.');
  const state = stateText([secret()]);
  const root = folder({
    ...files,
    'terraform.tfstate.d/prod/terraform.tfstate': state,
    '.terraform/environment': 'prod',
  });
  const { targets } = await check({ targets: [root], recursive: true });
  const commands = targets.find(({ workspace }) => workspace === 'default').steps.map(({ command }) => command);
  expect(commands[0]).toContain('--workspace default');
  expect(commands.at(-1)).toMatch(/^TF_WORKSPACE=default /);
});

test('a step neither prints nor drops a value that may choose the state', async () => {
  const given = { backendConfig: ['key=eu 1.tfstate', 'password=hunter2'], var: ['stage=hunter3'] };
  const { steps } = (await estate({ patch: patch() })('2.0.0', given)).targets[0];
  expect(JSON.stringify(steps)).not.toContain('hunter');
  const paste = (setUp) => exec('sh', ['-c', `tfdoctor() { printf '%s|' "$@"; }; ${setUp}; ${steps[0].command}`]);
  expect((await paste('TF_VAR_stage=a')).stdout).toBe('');
  expect((await paste("TF_VAR_stage=a TF_BACKEND_password='b c'")).stdout).toContain(
    '--backend-config|key=eu 1.tfstate|--backend-config|password=b c|--var|stage=a|',
  );
});

test("the program's steps reach the state that --backend-config chose, whatever the last init was for", async () => {
  const { steps } = (await estate({})('2.0.0', { backendConfig: ['key=dev'] })).targets[0];
  const paste = async ({ command }) =>
    (await exec('sh', ['-c', `terraform() { shift; echo "$@"; }; ${command}`])).stdout;
  expect(await paste(steps.at(-2))).toBe('init -upgrade -reconfigure -backend-config=key=dev\n');
  expect(await paste(steps.at(-1))).toBe('init -reconfigure -backend-config=key=dev\nplan\n');
});

test('the command that fix prints undoes the repair of those roots, in that workspace', async () => {
  const rule = madeUpRule({ when: [{ attribute: 'size', is: null }], patch: patch() });
  const state = stateText([resourceOf('acme/acme', 'acme_a.b', [{ attributes: { size: null } }])]);
  const states = ['a', 'b'].map((root) => `${root}/terraform.tfstate.d/dev/terraform.tfstate`);
  const cwd = folder({ 'rules/a.yaml': JSON.stringify(rule), ...Object.fromEntries(states.map((at) => [at, state])) });
  const paste = (line) => exec('sh', ['-c', `tfdoctor() { "${process.execPath}" "${CLI}" "$@"; }; ${line}`], { cwd });
  const { stdout } = await paste(
    'tfdoctor fix a b --workspace dev --backup-dir kept --rules rules --provider acme@2.0.0 --yes',
  );
  const [, undo] = /To undo the repair:\n {2}(.*)/.exec(stdout);
  expect(undo).toBe('tfdoctor restore a b --backup-dir kept --workspace dev');
  expect((await paste(`${undo} --yes`)).code).toBe(0);
  for (const at of states) expect(readFileSync(join(cwd, at), 'utf8')).toMatch(/"size": ?null/);
});

test('another release is forecast against the version from before the bump', () => {
  const bump = { from: parseVersion('1.0.0'), to: parseVersion('2.0.0'), isProposed: false };
  const [{ command }] = stepsFor({
    findings: [],
    coverage: { providers: [], plannedBy: 'forecast' },
    bumps: new Map([[parseProvider('acme/acme'), bump]]),
    bumpOf: () => bump,
    searches: [{ provider: 'acme/acme', nearestClear: '2.0.1' }],
    commands: { tfdoctor: (...words) => words.join(' '), terraform: () => undefined },
  });
  expect(command).toBe('check --provider acme/acme@2.0.1 --from acme/acme@1.0.0 --forecast');
});

test.each(['text', 'markdown'])('among many roots, a snippet in %s says which it is for', async (format) => {
  const report = await estate({}, ['a', 'b'])();
  const [a, b] = report.targets;
  const targets = [{ ...a, findings: [{ ...a.findings[0], snippet: 'terraform state rm acme_a.b' }] }, b];
  expect(await renderReport({ ...report, targets }, format)).toMatch(/# Only in \S+\/a\n *terraform state rm/);
});

test("a rule's words are no quick action in a comment on GitLab", async () => {
  const markdown = await renderReport(await estate({ message: '/merge' })(), 'markdown');
  expect(markdown).toMatch(/^\\\/merge/m);
});

test('an errored.tfstate is pushed in its own root', async () => {
  const root = folder({ ...rootFiles('.'), 'errored.tfstate': stateText([]) });
  const { findings } = (await check({ targets: [root] })).targets[0];
  expect(findings.map(({ snippet }) => snippet)).toContain(`terraform -chdir=${root} state push errored.tfstate`);
});

describe('after a forecast', () => {
  const provider = parseProvider('acme/acme');
  const bump = { from: parseVersion('1.0.0'), to: parseVersion('2.0.0'), isProposed: true };
  const traced = (rule, more) => ({
    rule,
    provider,
    draft: {},
    ranges: [{ introduced: '2.0.0', last: '2.0.0' }],
    finding: { severity: 'error', title: rule.title, advice: rule.advice },
    ...more,
  });
  const invalid = traced(PLAN_RULES.invalid);
  const patched = (safety) => traced({ id: `acme/${safety}`, kind: 'provider' }, { patch: { safety } });

  test('the edited configuration is checked again, and the forecast guards each unsafe repair', () => {
    const steps = stepsFor({
      findings: [invalid, patched('unsafe'), patched('safe'), traced({ id: 'acme/old', via: '1.5.0' })],
      coverage: { providers: [], plannedBy: 'forecast' },
      bumps: new Map([[provider, bump]]),
      bumpOf: () => bump,
      searches: [],
      commands: { tfdoctor: (...words) => words.join(' '), terraform: () => undefined },
    });
    expect(steps.flatMap(({ command }) => command ?? [])).toEqual([
      'check --provider acme/acme@2.0.0 --from acme/acme@1.0.0 --forecast',
      'fix --provider acme/acme@2.0.0 --only acme/safe --yes',
      'fix --provider acme/acme@2.0.0 --from acme/acme@1.0.0 --forecast --only acme/unsafe',
      'fix --provider acme/acme@2.0.0 --from acme/acme@1.0.0 --forecast --via acme/acme@1.5.0',
    ]);
  });

  test('an invalid line is not held against the state', () => {
    expect(waysThrough([invalid], () => bump)).toEqual([]);
    expect(waysThrough([invalid, patched('safe')], () => bump)).toMatchObject([{ patchable: true }]);
  });
});

test("OpenTofu's init is given the variables, and a later fix the releases of --via", () => {
  const target = { root: { kind: 'root', path: 'a', folder: 'a' }, store: { workspace: 'default' } };
  const linesFor = (options) => commandLinesFor(target, [], options);
  const init = (binary) => linesFor({ binary, varFile: ['eu.tfvars'] }).terraform('init');
  expect([init('tofu'), init('terraform')]).toEqual([
    'tofu -chdir=a init -var-file=eu.tfvars',
    'terraform -chdir=a init',
  ]);
  const { tfdoctor } = linesFor({ via: ['acme@1.5.0'] });
  expect([tfdoctor('fix'), tfdoctor('check')]).toEqual(['tfdoctor fix a --via acme@1.5.0', 'tfdoctor check a']);
});

test('a root without a state, and a search that excluded every root, say so', async () => {
  const report = await estate({})();
  const unapplied = await check({ targets: [folder({ 'main.tf': '' })] });
  const text = await renderReport({ ...report, targets: [...report.targets, ...unapplied.targets] }, 'text');
  expect(text).toMatch(/^CLEAR .* no state yet$/m);
  expect(await renderReport({ ...report, targets: [], excluded: 2 }, 'text')).toContain('Excluded: 2 folders.');
});

test('a run that stopped half way does not close with a bare "No known faults"', async () => {
  const report = await estate({})('1.0.0');
  const targets = [{ ...report.targets[0], error: 'the plan could not start' }];
  expect(await renderReport({ ...report, targets }, 'text')).toContain('The run did not finish. No known faults');
});
