import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { validateReport } from '../../src/generated/report.mjs';
import { check, renderReport } from '../../src/index';
import { FORMATS } from '../../src/report/formats';
import { folder, reportOf, tfdoctor } from '../support/cli';
import { holds } from '../support/properties';
import { rootFiles, secret, stateText } from '../support/states';

const AWKWARD = 'a|b <img src=x> `@team` & ]]>\n::error::forged ##[error]forged \u001b[2J';
const estate = (more) =>
  folder({
    '.git/HEAD': '',
    ...rootFiles('envs/eu', [secret('a', { index_key: AWKWARD }), secret('b')]),
    ...rootFiles('envs/u s,1', [secret('b')]),
    ...more,
  });

test.each(Object.keys(FORMATS))('%s', async (format) => {
  const cwd = estate({ 'envs/cut/terraform.tfstate': '{"version": 4, ' });
  const { code, stdout } = await tfdoctor(['check', '--recursive', '--format', format], { cwd });
  expect(code).toBe(1);
  if (format !== 'json') expect(stdout).not.toMatch(/^\s*::error::forged|##\[/m);
  expect(stdout).not.toContain('\u001b');
  await expect(stdout.replace(/"version": "0[\d.]+"/, '"version": "VERSION"')).toMatchFileSnapshot(
    `golden/${format}.txt`,
  );
});

test('the JSON report fits its schema', async () => {
  for (const command of [['check'], ['fix', '--dry-run'], ['fix', '--yes']]) {
    const { report } = await reportOf([...command, '--recursive', '--shard', '1/1'], {
      cwd: estate({ 'cut/terraform.tfstate': '' }),
    });
    expect(validateReport(report), JSON.stringify(validateReport.errors)).toBe(true);
  }
});

test('fingerprints outlive a new serial and another directory, and differ between roots', async () => {
  const fingerprints = async (cwd, ...targets) =>
    (await reportOf(['check', '--recursive', ...targets], { cwd })).findings.map(({ fingerprint }) => fingerprint);
  const first = await fingerprints(estate());
  const later = estate({ 'envs/u s,1/terraform.tfstate': stateText([secret('b')], { serial: 99 }) });
  expect(await fingerprints(join(later, 'envs/eu'), '..')).toEqual(expect.arrayContaining(first));
  expect(new Set(first).size).toBe(3);
});

test('one run writes several formats', async () => {
  const cwd = estate();
  await tfdoctor(['check', '--recursive', '--output', 'sarif=a', '--output', 'gitlab=b'], { cwd });
  const [sarif, gitlab] = ['a', 'b'].map((name) => JSON.parse(readFileSync(join(cwd, name), 'utf8')));
  expect([sarif.runs[0].results.length, gitlab.length]).toEqual([3, 3]);
});

test.each(['text', 'markdown', 'github'])(
  'a clean result in %s is one line, without the word "fail"',
  async (format) => {
    const report = await check({ targets: [folder(rootFiles('.', [secret('a', {}, '{}')]))] });
    expect(await renderReport(report, format)).toMatch(/^(?!.*fail).*No known faults.*\n$/);
  },
);

test('Markdown fits a comment, whatever there is to say', async () => {
  const { targets } = await check({ targets: [estate()], recursive: true });
  const findings = Array.from({ length: 3000 }, (_, index) => ({
    ...targets[0].findings[0],
    rule: `made/up-${index % 300}`,
  }));
  const markdown = await renderReport({ reportVersion: 1, targets: [{ ...targets[0], findings }] }, 'markdown');
  expect(Buffer.byteLength(markdown)).toBeLessThan(32_768);
  expect(markdown).toMatch(/more sections did not fit.*\n\n3,000 errors/);
});

test('a long JSON report is the same as if it were made in one piece', async () => {
  const { targets } = await check({ targets: [estate()], recursive: true });
  const many = (length) =>
    Array.from({ length }, () => ({ ...targets[0].findings[0], detail: '\n      "findings": 0,' }));
  const lists = [{ findings: many(250), patched: many(101) }, { findings: many(3) }, { findings: many(200) }];
  const report = { reportVersion: 1, targets: lists.map((list) => ({ ...targets[0], ...list })) };
  expect(await renderReport(report, 'json')).toBe(`${JSON.stringify(report, null, 2)}\n`);
});

test('long lists are encoded as JSON.stringify does, however their findings differ', async () => {
  const texts = fc.oneof(fc.constantFrom('a', '"', '\\', '\n          "path": 0,', '\ud800', 'é\u2028'), fc.string());
  const values = fc.oneof(texts, fc.constantFrom(undefined, null, 0, true, ['x', 0], { line: 0 }));
  const changes = fc.array(fc.tuple(fc.nat(119), fc.constantFrom('address', 'detail', 'fix', 'later'), values));
  const encodes = async (addresses, changed) => {
    const findings = Array.from({ length: 120 }, (_, at) => ({
      rule: 'a/b',
      address: addresses[at % addresses.length],
      detail: undefined,
      fix: null,
    }));
    for (const [at, key, value] of changed) findings[at][key] = value;
    const report = { reportVersion: 1, targets: [{ findings }] };
    expect(await renderReport(report, 'json')).toBe(`${JSON.stringify(report, null, 2)}\n`);
  };
  await holds(fc.asyncProperty(fc.array(texts, { minLength: 1 }), fc.oneof(fc.constant([]), changes), encodes));
});
