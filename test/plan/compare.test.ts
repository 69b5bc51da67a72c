import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changedAttributes, differsOnlyInBlanks } from '../../src/plan/attributes';
import { compare } from '../../src/plan/compare';
import { withPlanFindings } from '../../src/plan/findings';
import { fillIn } from '../../src/plan/offline/fill-in';
import { Gate } from '../../src/plan/offline/gate';
import { UNKNOWN } from '../../src/provider/values';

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
  const examination = { state: { resources: [] }, findings: [], providers: [] };
  const adviceFor = (more) =>
    withPlanFindings(examination, { changes: [change('replace', ['x'], more)], failures: [] })[0].finding.advice;
  expect(adviceFor({})).toContain('ignore_changes');
  expect(adviceFor({ isKnockOn: true })).toContain('follows from another change');
});
