import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkAt } from '../../src/commands/check';
import { lockState } from '../../src/store/local/state-lock';
import { CLI, folder, reportOf, start, tfdoctor, until } from '../support/cli';
import { madeUpRule } from '../support/rules';
import { isBroken, rootFiles, secret, stateText } from '../support/states';

const PLAN = '{"format_version":"1.2"}';

test.each([
  ['a state that was named', 'prod.json'],
  ['a state that was not', 'other/kept.json'],
  ['a state that holds a JSON schema', 'other/template.json'],
  ['a link to a state', 'link'],
  ['a hard link to the plan', 'hard'],
  ['the lock file', '.terraform.lock.hcl'],
  ['the configuration', 'main.tf'],
  ['a baseline', 'baseline.json'],
])('a report is not written over %s', async (_, output) => {
  const cwd = folder({
    ...rootFiles('.'),
    'prod.json': stateText([secret()]),
    'other/kept.json': stateText([]),
    'other/template.json': stateText([], { outputs: { arm: { value: { $schema: 'a' }, type: ['map', 'string'] } } }),
    'plan.json': PLAN,
    'baseline.json': '{\n  "baselineVersion": 1,\n  "findings": []\n}\n',
  });
  symlinkSync('terraform.tfstate', join(cwd, 'link'));
  linkSync(join(cwd, 'plan.json'), join(cwd, 'hard'));
  const before = readFileSync(join(cwd, output), 'utf8');
  const { code } = await tfdoctor(['check', 'prod.json', '--plan', 'plan.json', '--output', `text=${output}`], { cwd });
  expect([code, readFileSync(join(cwd, output), 'utf8')]).toEqual([1, before]);
});

test('a report replaces an earlier report', async () => {
  const cwd = folder(rootFiles('.'));
  for (const _ of [1, 2]) expect((await tfdoctor(['check', '--output', 'json=out.json'], { cwd })).code).toBe(2);
});

test('a signal ends a wait for a lock, and lists what was written', async () => {
  const cwd = folder({ ...rootFiles('a'), ...rootFiles('b') });
  const read = (root) => readFileSync(join(cwd, root, 'terraform.tfstate'), 'utf8');
  const held = lockState(join(cwd, 'b/terraform.tfstate'));
  const { child, done } = start(process.execPath, [CLI, 'fix', 'a', 'b', '--yes', '--lock-timeout', '1h'], { cwd });
  await until(() => !isBroken(read('a')), 'the first write');
  child.kill('SIGTERM');
  const { code, stderr } = await done;
  held.release();
  expect([code, isBroken(read('b')), existsSync(join(cwd, 'a/.terraform.tfstate.lock.info'))]).toEqual([
    143,
    true,
    false,
  ]);
  expect(stderr).toMatch(/were written:\n {2}a\/terraform\.tfstate \(backup: .*\)\n$/);
  expect(readdirSync(join(cwd, 'b')).filter((name) => name.includes('tfdoctor'))).toEqual([]);
});

test("a rule whose patch cannot be made costs only its own root's repair", async () => {
  const rule = madeUpRule({
    id: 'kubectl/odd',
    provider: 'alekc/kubectl',
    when: [{ attribute: 'odd', is: null }],
    patch: { safety: 'safe', summary: 'move it', edits: [{ move: 'odd', to: 'id.inner' }] },
  });
  const odd = secret('odd', { attributes: { id: 'text', odd: null } });
  const cwd = folder({ ...rootFiles('a', [odd]), ...rootFiles('b'), 'rules/odd.yaml': JSON.stringify(rule) });
  const { code, report } = await reportOf(['fix', 'a', 'b', '--yes', '--rules', 'rules'], { cwd });
  expect(code).toBe(1);
  expect(report.targets).toMatchObject([{ error: expect.stringContaining('another type') }, { written: true }]);
});

test('a search checks every workspace, and repairs only the selected one', async () => {
  const prod = 'a/terraform.tfstate.d/prod/terraform.tfstate';
  const cwd = folder({ ...rootFiles('a'), [prod]: stateText([secret()]) });
  expect((await reportOf(['check', '--recursive'], { cwd })).findings).toHaveLength(2);
  expect((await reportOf(['check', 'a'], { cwd })).target.coverage.gaps).toHaveLength(1);
  expect((await reportOf(['check', 'a', '--workspace', 'prod'], { cwd })).target.coverage.gaps).toEqual([]);
  expect((await tfdoctor(['fix', '--recursive', '--yes'], { cwd })).stdout).toContain('not examined: prod');
  expect(isBroken(readFileSync(join(cwd, prod), 'utf8'))).toBe(true);
});

test('TFDOCTOR_DEBUG=1 prints real names', async () => {
  const cwd = folder({ ...rootFiles('.'), 'break.cjs': 'globalThis.BigInt = null;' });
  const env = { NODE_OPTIONS: '--require ./break.cjs' };
  expect((await tfdoctor(['check'], { cwd, env })).stderr).toMatch(
    /^tfdoctor: terraform\.tfstate: internal error \(TypeError\)[^\n]*\n$/,
  );
  expect((await tfdoctor(['check'], { cwd, env: { ...env, TFDOCTOR_DEBUG: '1' } })).stderr).toContain('at parseState');
});

test('a baseline that cannot be written costs no root its report', async () => {
  const cwd = folder(rootFiles('.'));
  const { code, report } = await reportOf(['check', '--write-baseline', 'missing/baseline.json'], { cwd });
  expect([code, report.errors, report.targets.length]).toEqual([1, [expect.stringContaining('cannot write')], 1]);
});

test('a clean-up that fails costs no report, and keeps no other from running', async () => {
  const closed = [];
  const depth = (close) => ({ kind: 'replay', deepen: async (examination) => examination, close });
  const failing = depth(() => readdirSync('/no/such/folder'));
  const report = await checkAt([failing, depth(() => closed.push('next'))], { targets: [folder(rootFiles('.'))] });
  expect([report.targets.length, report.notices, closed]).toEqual([
    1,
    [expect.stringContaining('cleaned up')],
    ['next'],
  ]);
});
