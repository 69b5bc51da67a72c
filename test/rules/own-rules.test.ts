import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folder, reportOf, tfdoctor } from '../support/cli';
import { resourceOf, stateText } from '../support/states';

const rule = (more) => `id: acme/made-up
title: Made up
provider: acme/acme
versions: [{ introduced: 1.0.0, fixed: 2.0.0 }]
effect: error
message: Found.
advice: None.
evidence: { basis: source, note: Made up. }
${more}
`;

const run = (command, text, attributes, ...args) => {
  const cwd = folder({
    'rules/a.yaml': text,
    'terraform.tfstate': stateText([resourceOf('acme/acme', 'acme_a.b', [{ attributes }])]),
  });
  const stored = () =>
    JSON.parse(readFileSync(join(cwd, 'terraform.tfstate'), 'utf8')).resources[0].instances[0].attributes;
  return reportOf([command, '--rules', 'rules', '--provider', 'acme@1.0.0', ...args], { cwd }).then((result) => ({
    ...result,
    stored,
  }));
};

test('a scaffolded rule passes its test, and fails it once it is wrong', async () => {
  const cwd = folder();
  await tfdoctor(['rules', '--new', 'acme/null-size', '--rules', 'mine'], { cwd });
  const testRules = () => tfdoctor(['rules', '--test', '--rules', 'mine'], { cwd });
  expect(await testRules()).toMatchObject({ code: 0, stdout: '1 passed, 0 failed\n' });
  const fixtures = join(cwd, 'mine/fixtures/acme/null-size');
  writeFileSync(join(fixtures, 'look-alike.tfstate'), readFileSync(join(fixtures, 'broken.tfstate')));
  expect((await testRules()).stdout).toContain('look-alike.tfstate triggers the rule');
});

test.each([
  ['when: [{ attribute: a, iss: null }]', 'a.yaml:9:'],
  ['when:\n  - attribute: a\n    matches: "("', 'a.yaml:11:'],
  ['when: [', 'not valid YAML'],
  ['patch: { safety: unsafe, summary: x, edits: [{ remove: a }] }', 'risk'],
])('a faulty rule is refused with its place: %s', async (more, complaint) => {
  expect(await run('check', rule(more), {})).toMatchObject({ code: 1, stderr: expect.stringContaining(complaint) });
});

test('a runaway pattern does not hang', async () => {
  expect(
    (await run('check', rule('when: [{ attribute: a, matches: "^(a+)+$" }]'), { a: `${'a'.repeat(5000)}!` })).code,
  ).toBe(0);
});

test.each([
  ['is: [absent]', { a: null }, false],
  ['is: [null]', { a: null }, true],
  ['equals: 0', { a: false }, false],
  ['is: [empty]', { a: [] }, true],
  ['longerThan: 2', { a: 'éé' }, true],
  ['differsFrom: "{b}:x"', { a: '1:x', b: 1 }, false],
])('the test %s on %j is %s', async (condition, attributes, fires) => {
  expect((await run('check', rule(`when: [{ attribute: a, ${condition} }]`), attributes)).findings.length > 0).toBe(
    fires,
  );
});

test.each([
  ['{ wrap: a }', 'x,y', { a: ['x,y'] }],
  ['{ split: a, separator: "," }', 'x,y', { a: ['x', 'y'] }],
  ['{ move: a, to: b.c }', 'x', { b: { c: 'x' } }],
  ['{ convert: a, into: number }', '12', { a: 12 }],
  ['{ remove: a }', 'x', {}],
])('the edit %s', async (edit, a, expected) => {
  const text = rule(
    `when: [{ attribute: a, is: [string] }]\npatch: { safety: safe, summary: mend it, edits: [${edit}] }`,
  );
  expect((await run('fix', text, { a }, '--yes')).stored()).toEqual(expected);
});

test("`rules` lists and tests the config file's rules", async () => {
  const cwd = folder({ '.tfdoctor.yaml': 'rules: [ours]\n', 'ours/.keep': '' });
  expect((await tfdoctor(['rules', '--new', 'acme/null-size'], { cwd })).code).toBe(0);
  expect((await tfdoctor(['rules', 'acme'], { cwd })).stdout).toContain('acme/null-size');
  expect((await tfdoctor(['rules', 'acme', '--rules', 'ours'], { cwd })).stdout).toContain('1 rule:');
  expect((await tfdoctor(['rules', '--test'], { cwd })).stdout).toBe('1 passed, 0 failed\n');
});
