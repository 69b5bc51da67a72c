import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { folder, reportOf, tfdoctor } from '../support/cli';
import { CANARY, isBroken, rootFiles, secret, stateText } from '../support/states';

const RULE = 'kubectl/null-string-data';
const resources = [secret('a', { index_key: 'x' }), { ...secret('ab'), module: 'module.m' }];
const estate = (config) =>
  folder({
    ...rootFiles('eu', resources),
    ...rootFiles('us', resources),
    '.git/HEAD': '',
    ...(config && { '.tfdoctor.yaml': config }),
  });
const ignoring = (entry) => estate(JSON.stringify({ ignore: [{ rule: RULE, reason: 'Known.', ...entry }] }));
const check = (cwd, ...args) => reportOf(['check', '--recursive', ...args], { cwd });

describe('an ignore', () => {
  test.each([
    [{}, 0],
    [{ address: 'kubectl_manifest.a' }, 2],
    [{ address: 'kubectl_manifest.a["x"]', root: 'eu' }, 3],
    [{ address: 'module.m' }, 2],
    [{ address: '*.ab', rule: 'kubectl/*' }, 2],
    [{ expires: '2999-01-01' }, 0],
  ])('%j leaves %i findings', async (entry, left) => {
    const { findings, report } = await check(ignoring(entry));
    expect([findings.length, report.notices]).toEqual([left, undefined]);
  });

  test('that has expired or matches nothing is reported', async () => {
    expect(await check(ignoring({ expires: '2020-02-29' }))).toMatchObject({
      code: 2,
      report: { notices: [expect.stringContaining('expired on 2020-02-29')] },
    });
    expect((await check(ignoring({ address: 'kubectl_manifest.gone' }))).report.notices).toEqual([
      expect.stringContaining('is stale'),
    ]);
  });

  test('holds from a directory below, where one for another root is not stale', async () => {
    const top = ignoring({ root: 'eu' });
    expect(await reportOf(['check'], { cwd: join(top, 'eu') })).toMatchObject({
      code: 0,
      target: { suppressed: { ignored: 2 } },
    });
    expect((await reportOf(['check'], { cwd: join(top, 'us') })).report.notices).toBeUndefined();
  });

  test('keeps fix away too', async () => {
    const cwd = ignoring({ root: 'eu' });
    await tfdoctor(['fix', '--recursive', '--yes'], { cwd });
    expect(['eu', 'us'].map((root) => isBroken(readFileSync(join(cwd, root, 'terraform.tfstate'), 'utf8')))).toEqual([
      true,
      false,
    ]);
  });
});

test.each([
  [`ignore:\n  - rule: ${RULE}\n`, ':2: ignore[0] lacks "reason"'],
  [`ignore:\n  - rule: ${RULE}\n    reason: Known.\n    expires: 2027-02-30\n`, ':4: ignore[0].expires must be a date'],
  ['\nexcludes: [a]\n', ':2: excludes is not a known key'],
  ['a: &a [1]\nb: *a\n', ':2: not valid YAML'],
])('a faulty config file is refused with its line', async (config, complaint) => {
  expect(await tfdoctor(['check', 'eu'], { cwd: estate(config) })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`.tfdoctor.yaml${complaint}`),
  });
});

describe('a baseline', () => {
  test('hides what was there, shows what is new, and names what is gone', async () => {
    const cwd = estate('baseline: baseline.json\n');
    expect((await check(cwd, '--write-baseline', 'baseline.json')).code).toBe(0);
    expect(readFileSync(join(cwd, 'baseline.json'), 'utf8')).not.toContain(CANARY);
    expect(await check(cwd)).toMatchObject({ code: 0, findings: [] });
    writeFileSync(join(cwd, 'us/terraform.tfstate'), stateText([resources[0], secret('new')]));
    const { findings, report } = await check(cwd);
    expect(findings).toMatchObject([{ address: 'kubectl_manifest.new' }]);
    expect(report.notices).toEqual([expect.stringContaining('1 stale finding')]);
  });

  test('written for one root keeps the others', async () => {
    const cwd = estate();
    for (const root of ['eu', 'us']) await tfdoctor(['check', root, '--write-baseline', 'baseline.json'], { cwd });
    expect((await check(cwd, '--baseline', 'baseline.json')).code).toBe(0);
  });

  test('does not hide a warning that has become an error', async () => {
    const cwd = folder({ 'terraform.tfstate': stateText([secret()]) });
    await check(cwd, '--write-baseline', 'baseline.json');
    expect((await check(cwd, '--baseline', 'baseline.json', '--provider', 'kubectl@2.0.4')).code).toBe(2);
  });

  test('is never written over another kind of file', async () => {
    const cwd = estate();
    expect((await tfdoctor(['check', 'eu', '--write-baseline', 'eu/terraform.tfstate'], { cwd })).stderr).toContain(
      'is a state, and must not be written over',
    );
    expect(readFileSync(join(cwd, 'eu/terraform.tfstate'), 'utf8')).toBe(stateText(resources));
  });

  test('of format 1 still opens', async () => {
    const entry = {
      target: 'eu',
      rule: RULE,
      address: 'kubectl_manifest.a["x"]',
      path: ['yaml_body'],
      severity: 'error',
    };
    const file = join(folder({ 'old.json': JSON.stringify({ baselineVersion: 1, findings: [entry] }) }), 'old.json');
    expect((await check(estate(), '--baseline', file)).findings.length).toBe(3);
  });
});
