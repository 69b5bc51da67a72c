import { expect, test } from 'vitest';
import { argumentsByAddress, unsetCausesOf } from '../../src/evidence/unset-causes';

function causes(expressions, change, action_reason = 'replace_because_cannot_update') {
  const module = { resources: [{ address: 'acme_disk.main', expressions }] };
  const blocks = argumentsByAddress({ module_calls: { app: { module } } });
  return unsetCausesOf({ address: 'module.app["a.b"].acme_disk.main[0]', action_reason, change }, () => blocks);
}

const SET = { constant_value: 1 };
const ZONE = { replace_paths: [['zone']], before: { zone: 'a' }, after: { zone: 'b' } };
const NESTED = {
  replace_paths: [['disk'], ['disk', 0, 'kind']],
  before: { disk: [{ kind: '' }] },
  after: { disk: [{ kind: null }] },
};

test.each([
  ['an argument that is left out', { size: SET }, ZONE, [['zone']]],
  ['a block without arguments', undefined, ZONE, [['zone']]],
  ['an argument that is set', { zone: SET }, ZONE, undefined],
  ['an argument that is not known yet', { zone: {} }, { ...ZONE, after: {}, after_unknown: { zone: true } }, undefined],
  ['a variable that is null', { zone: { references: ['var.zone'] } }, { ...ZONE, after: { zone: null } }, [['zone']]],
  [
    'one cause that is set',
    { size: SET },
    { ...ZONE, replace_paths: [['zone'], ['size']], after: { size: 1 } },
    undefined,
  ],
  ['an argument of a nested block', { disk: [{ size: SET }] }, NESTED, [['disk', 0, 'kind']]],
  ['a nested block as a whole', { disk: [{ size: SET }] }, { ...NESTED, replace_paths: [['disk']] }, undefined],
  ['a block that may be dynamic', {}, NESTED, undefined],
  ['a key of a map that is set', { tags: SET }, { replace_paths: [['tags', 'a']], after: { tags: {} } }, undefined],
])('%s', (_, expressions, change, expected) => {
  expect(causes(expressions, change)).toEqual(expected);
});

test('a tainted instance is replaced whatever is set', () => {
  expect(causes({}, ZONE, 'replace_because_tainted')).toBeUndefined();
});
