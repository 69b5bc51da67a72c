import { expect, test } from 'vitest';
import { standingOf } from '../../src/rules/ranges';
import { parseVersion } from '../../src/terraform/version';
import { examine, resource } from '../checkers/examine';

const SEEN = { introduced: '1.0.0', last: '1.5.0' };
const LATER = { introduced: '2.0.0', fixed: '2.1.0' };

test.each([
  ['0.9.0', [SEEN], 'before'],
  ['1.0.0-rc1', [SEEN], 'near'],
  ['1.5.0', [SEEN], 'affected'],
  ['1.5.1', [SEEN], 'untested'],
  ['1.5.1', [{ last: '1.5.0' }], 'untested'],
  ['1.5.0', [{ through: '1.5.0' }], 'affected'],
  ['1.5.1', [{ through: '1.5.0' }], 'past'],
  ['1.9.0', [SEEN, LATER], 'untested'],
  ['2.0.0', [SEEN, LATER], 'affected'],
  ['2.1.0', [SEEN, LATER], 'past'],
  ['1.9.0', [{ fixed: '1.5.0' }, LATER], 'before'],
])('%s in %j is %s', (version, ranges, standing) => {
  expect(standingOf(parseVersion(version), ranges)).toBe(standing);
});

const role = (identity) => resource('hashicorp/aws', 'aws_iam_role.main', { id: 'main' }, { identity });

test('past the last release seen to fail, a finding is a warning without a patch', async () => {
  const { findings } = await examine([role({ region: null, name: 'main' })], { provider: 'aws@6.58.0' });
  expect(findings).toMatchObject([{ rule: 'aws/iam-identity-region', severity: 'warning', fix: null }]);
  expect(findings[0].message).toContain('6.58.0 has not been tested');
});

test('an identity is healthy on aws 6', async () => {
  expect((await examine([role({ name: 'main' })], { provider: 'aws@6.46.0' })).findings).toEqual([]);
});

test('an open range leaves alone what a later release writes', async () => {
  const type = 'google_secret_manager_secret_version';
  const secret = resource('hashicorp/google', `${type}.main`, { secret_data_wo_version: '' }, { schema_version: 1 });
  expect((await examine([secret], { provider: 'google@8.0.0' })).findings).toEqual([]);
});
