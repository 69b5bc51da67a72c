import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { changedAttributes, differsOnlyInBlanks } from '../../src/plan/attributes';
import { compare } from '../../src/plan/compare';
import { withPlanFindings } from '../../src/plan/findings';
import { differenceOf } from '../../src/plan/offline/difference';
import { fillIn } from '../../src/plan/offline/fill-in';
import { Gate } from '../../src/plan/offline/gate';
import { notPlannedOf } from '../../src/plan/offline/not-planned';
import { UNKNOWN } from '../../src/provider/values';
import { parseProvider } from '../../src/terraform/provider-address';

const change = (action, attributes, more = {}) => ({ address: 'a.b', action, attributes, forcing: [], ...more });
const planOf = (changes, failures = [], planned = ['a.b']) => ({ changes, failures, planned: new Set(planned) });

test('a plan differs in nothing from itself, and each of its failures is then a gap', () => {
  const address = fc.constantFrom('a.b', 'a.b[0]', 'a.c', '');
  const names = fc.subarray(['x', 'y', 'z']);
  const changes = fc.uniqueArray(
    fc.record({
      address,
      action: fc.constantFrom('create', 'update', 'replace', 'destroy'),
      attributes: names,
      forcing: names,
    }),
    { selector: (one) => one.address },
  );
  const failures = fc.array(
    fc.record({ address, kind: fc.constantFrom('panic', 'error', 'invalid', 'hang'), path: names }),
  );
  const property = fc.property(changes, failures, (changes, failures) => {
    const plan = planOf(changes, failures);
    expect(compare(plan, plan)).toEqual({ changes: [], failures: [], failedBefore: failures });
  });
  fc.assert(property, { seed: 7 });
});

test('only what the bump adds to a pending change is reported', () => {
  const added = (before, after) => compare(planOf([before]), planOf([after])).changes;
  expect(added(change('update', ['x']), change('update', ['x', 'y']))).toEqual([change('update', ['y'])]);
  expect(added(change('update', ['x']), change('replace', ['x']))).toEqual([change('replace', ['x'])]);
  expect(added(change('destroy', []), change('replace', ['x']))).toHaveLength(1);
  expect(added(change('replace', ['x']), change('replace', ['x', 'y']))).toEqual([]);
  expect(added(change('replace', ['x'], { doubt: 'Unsure.' }), change('replace', ['x']))).toHaveLength(1);
});

test('if the old version could not plan the object, an update is in doubt and a loss is not', () => {
  const doubtOf = (action) => compare(planOf([], [], []), planOf([change(action, ['x'])])).changes[0].doubt;
  expect(['update', 'replace', 'destroy'].map(doubtOf)).toEqual([
    expect.stringContaining('could not plan'),
    undefined,
    undefined,
  ]);
});

describe('a forecast', () => {
  const [bumped, unknown] = ['acme/bumped', 'acme/unknown'].map((name) => parseProvider(name));
  const baseline = { bumped: [bumped], unknown: [unknown], isStated: false };

  test("does not let one provider's old version excuse another, whose old version is not known", async () => {
    const plan = planOf([
      change('replace', ['x'], { provider: bumped }),
      change('replace', ['x'], { provider: unknown, address: 'c.d' }),
      change('update', ['x'], { provider: unknown, address: 'c.e' }),
    ]);
    const { difference, uncomparedCount } = await differenceOf(plan, baseline, async () => ({
      ...plan,
      planned: new Set(['a.b', 'c.d', 'c.e']),
    }));
    expect(difference.changes.map(({ address, doubt }) => [address, Boolean(doubt)])).toEqual([
      ['c.d', false],
      ['c.e', true],
    ]);
    expect(uncomparedCount).toBe(1);
  });

  test('lists an instance that it did not reach, even if that has a deprecation', () => {
    const state = { resources: [{ mode: 'managed', instances: [{ address: 'a.b' }] }] };
    const outcome = { ...planOf([], [{ kind: 'deprecated', address: 'a.b' }]), unsetVariables: [], reached: new Set() };
    const leftovers = { state, outcome, failedBefore: [], unexplained: [], imported: [], mocked: [] };
    expect(notPlannedOf(leftovers)).toMatchObject([{ addresses: ['a.b'] }]);
  });

  test('reports a missing setting only if the old version did without it, and never as a gap', async () => {
    const lacking = (...names) =>
      planOf(
        [],
        names.map((name) => ({ kind: 'setting', address: 'p', path: [name], provider: bumped })),
      );
    const { difference } = await differenceOf(lacking('old', 'new'), baseline, async () => lacking('old'));
    expect(difference).toMatchObject({ failures: [{ path: ['new'] }], failedBefore: [] });
  });
});

const text = { type: 'string' };
const membersOf = (members) => new Map(Object.entries(members));

test('what merely becomes unknown is not named as the cause, unless the configuration made it so', () => {
  const members = membersOf({ id: text, sku: text });
  const forced = ['id', 'sku'].map((name) => ({ steps: [{ name }] }));
  const changed = (sku, configured) =>
    changedAttributes(
      members,
      { prior: { id: '1', sku: 'a' }, planned: { id: UNKNOWN, sku }, config: { id: null, sku: configured } },
      forced,
    );
  expect(changed('b', null)).toEqual({ attributes: ['sku'], forcing: ['sku'], isKnockOn: false });
  expect(changed(UNKNOWN, UNKNOWN)).toEqual({ attributes: ['sku'], forcing: ['sku'], isKnockOn: true });
});

test('a null that becomes empty is named only if nothing else changes', () => {
  const members = membersOf({ metadata: { type: ['list', 'dynamic'] }, limit: { type: 'number' } });
  const prior = { metadata: [{ name: 'a', labels: null }], limit: 0 };
  const named = (limit) => {
    const planned = { metadata: [{ name: 'a', labels: {} }], limit };
    return changedAttributes(members, { prior, planned, config: planned }, []).attributes;
  };
  expect([named(6), named(0)]).toEqual([['limit'], ['metadata']]);
});

test('null, empty and unknown are all blank, but zero and false are values', () => {
  for (const blank of ['', [], {}, UNKNOWN]) expect(differsOnlyInBlanks({ a: null }, { a: blank })).toBe(true);
  for (const value of [0, false, 'a', ['']]) expect(differsOnlyInBlanks({ a: value }, { a: UNKNOWN })).toBe(false);
});

test('only new attributes are filled in, also inside the elements of a set', () => {
  const rule = { nesting: 'set', type: ['set', 'dynamic'], members: membersOf({ port: text, mode: text }) };
  const members = membersOf({ size: text, region: text, zone: text, rule });
  const prior = {
    size: 'small',
    region: null,
    zone: null,
    rule: [
      { port: '1', mode: null },
      { port: '2', mode: null },
    ],
  };
  const planned = {
    size: 'large',
    region: 'north',
    zone: UNKNOWN,
    rule: [
      { port: '2', mode: 'b' },
      { port: '1', mode: 'a' },
    ],
  };
  expect(fillIn(prior, planned, members, new Set(['region', 'zone', 'rule.mode']))).toEqual({
    size: 'small',
    region: 'north',
    zone: '',
    rule: [
      { port: '1', mode: 'a' },
      { port: '2', mode: 'b' },
    ],
  });
});

test('a call that runs alone waits for those before it, and holds back those after it', async () => {
  const gate = new Gate();
  const events = [];
  const work = (name) => async () => {
    events.push(`${name} starts`);
    await new Promise(setImmediate);
    events.push(`${name} ends`);
  };
  await Promise.all([
    gate.together(work('a')),
    gate.together(work('b')),
    gate.alone(work('c')),
    gate.together(work('d')),
  ]);
  expect(events.join(', ')).toBe('a starts, b starts, a ends, b ends, c starts, c ends, d starts, d ends');
});

test('a replacement that only follows another is not advised to use ignore_changes', () => {
  const instances = [{ address: 'a.b', dependencies: ['a.c'] }];
  const examination = { state: { resources: [{ instances }] }, findings: [], providers: [] };
  const adviceFor = (more) => {
    const changes = [change('replace', ['x'], more), change('replace', ['x'], { address: 'a.c' })];
    return withPlanFindings(examination, { changes, failures: [] })[0].finding.advice;
  };
  expect(adviceFor({})).toContain('ignore_changes');
  expect(adviceFor({ isKnockOn: true })).toContain('follows from another change');
});
