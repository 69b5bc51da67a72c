import { describe, expect, test } from 'vitest';
import { oldVersion, parseAnyChoice, parseChoice } from '../../src/evidence/provider-versions';
import { parseProvider } from '../../src/terraform/provider-address';
import { parseVersion } from '../../src/terraform/version';
import { acmeProviders, widgets } from '../support/acme';
import { folder, reportOf } from '../support/cli';
import { lockFile, stateText } from '../support/states';

test.each([
  ['latest', '>= 0.0.0'],
  ['6', '~> 6.0'],
  ['v6.1', '~> 6.1.0'],
  ['~> 6.1', '~> 6.1'],
  ['>= 5.0.0, < 6.0.0', '>= 5.0.0, < 6.0.0'],
])('@%s means %s', (text, constraint) => {
  expect(parseAnyChoice(`aws@${text}`)).toMatchObject({ constraint });
  expect(() => parseChoice(`aws@${text}`)).toThrow('an exact version');
});

test.each(['aws', 'aws@', 'aws@newest', 'aws@6.x', 'aws@^6', '@6'])('%s is refused', (text) => {
  expect(() => parseAnyChoice(text)).toThrow('is not a provider with a version');
});

test("the old version is --from, or else the base revision's, or else the lock file's", () => {
  const provider = parseProvider('aws');
  const locking = (version) => ({ lockFile: [{ provider, version: parseVersion(version) }] });
  const old = (context) => oldVersion(provider, { evidence: locking('3.0.0'), ...context })?.text;
  expect(old({})).toBe('3.0.0');
  expect(old({ beforeBump: locking('2.0.0') })).toBe('2.0.0');
  expect(old({ beforeBump: { lockFile: undefined } })).toBeUndefined();
  expect(old({ beforeBump: locking('2.0.0'), oldChoices: [parseChoice('aws@1.0.0')] })).toBe('1.0.0');
});

describe('through the command', () => {
  const check = (resource, ...args) =>
    reportOf(['check', '-', '--plugin-dir', acmeProviders().directory, ...args], { input: stateText([resource]) });

  test("a short name with @latest means the state's provider, and the report gives the version", async () => {
    const { target } = await check(widgets([{}]), '--provider', 'acme@latest');
    expect(target.coverage.providers).toMatchObject([{ provider: 'acme/acme', version: '2.0.0' }]);
  });

  test('a mistyped --from is an error', async () => {
    const { code, report } = await check(widgets([{}]), '--provider', 'acme@2.0.0', '--from', 'acne@1.0.0');
    expect([code, report.errors]).toEqual([1, [expect.stringContaining('acne@1.0.0')]]);
  });

  test.each([
    ['a later', widgets([{}], { schema_version: 2 }), '1.0.0', '2.0.0', 'clear'],
    ['an earlier', widgets([{ behaviour: 'one-step' }]), '2.0.0', '1.0.0', 'clear'],
    ['no unchecked', widgets([{ behaviour: 'needs-client' }], { schema_version: 2 }), '1.0.0', '2.0.0', 'unknown'],
  ])('--find-release finds %s release', async (_, resource, judged, version, outcome) => {
    const { code, target } = await check(resource, '--provider', `acme@${judged}`, '--replay', '--find-release');
    const nearestClear = outcome === 'clear' ? version : null;
    expect(code).toBe(2);
    expect(target.releaseSearches).toMatchObject([{ version: judged, nearestClear, tried: [{ version, outcome }] }]);
  });
});

test.each([
  ['keeps', '{ set: zone, value: a }', 'zone', undefined],
  ['drops', '{ set: colour, value: red }', 'colour', 'after'],
])('a patch that the old version %s is timed by it', async (_, edit, attribute, when) => {
  const rules = folder({
    'rule.yaml': `id: acme/incomplete
title: An incomplete widget
provider: acme/acme
versions: [{ introduced: 2.0.0 }]
effect: replace
when: [{ attribute: ${attribute}, is: [absent] }]
message: It is incomplete.
advice: Complete it.
patch: { safety: safe, summary: fill it in, edits: [${edit}] }
evidence: { basis: source, note: Made up. }
`,
  });
  const root = folder({
    'terraform.tfstate': stateText([widgets([{}], { schema_version: 1 })]),
    '.terraform.lock.hcl': lockFile({ 'acme/acme': '1.0.0' }),
  });
  const { findings } = await reportOf(['check', root, '--rules', rules, ...acmeProviders().flags('2.0.0')]);
  expect(findings.map(({ fix }) => fix.when)).toEqual([when]);
});
