import { expect, test } from 'vitest';
import { withValidValues } from '../../scripts/mine/enums';
import { withIds } from '../../scripts/mine/ids';
import { majorPairs, stepPairs } from '../../scripts/mine/releases';
import { retyped } from '../../scripts/mine/retyped';
import { buildObject } from '../../scripts/mine/shapes';

const arrows = (pairs) => pairs.map(({ older, newer }) => `${older}>${newer}`);

const block = (members) => ({ type: ['list', 'string'], isArgument: true, isBlock: true, members });

const MEMBERS = new Map(
  Object.entries({
    name: { type: 'string', isArgument: true, isRequired: true },
    size: { type: 'number', isArgument: true },
    disk: block(new Map([['label', { type: 'string', isArgument: true }]])),
  }),
);

test('pairs run through each major version, into the next and to the newest', () => {
  expect(arrows(majorPairs([['1.0', '1.5', '1.9'], ['2.0', '2.4'], ['3.1']]))).toEqual([
    '1.0>1.9',
    '1.9>2.0',
    '1.9>2.4',
    '1.9>3.1',
    '2.0>2.4',
    '2.4>3.1',
  ]);
  expect(arrows(stepPairs(['1', '2', '3', '4'], 2))).toEqual(['1>3', '1>4', '3>4']);
});

test('shapes differ in what is optional, and depend on the seed alone', () => {
  const full = buildObject(MEMBERS, 'full', 'acme_box');
  const { name } = full;
  expect(full).toEqual({ name: expect.any(String), size: expect.any(Number), disk: [{ label: expect.any(String) }] });
  expect(buildObject(MEMBERS, 'full', 'acme_box')).toEqual(full);
  expect(buildObject(MEMBERS, 'minimal', 'acme_box')).toEqual({ name, size: null, disk: [] });
  expect(buildObject(MEMBERS, 'nulls', 'acme_box')).toEqual({ name, size: null, disk: [{ label: null }] });
  expect(buildObject(MEMBERS, 'zeros', 'acme_box')).toEqual({ name, size: 0, disk: [{ label: '' }] });
});

test('a schema that nests without end is cut off', () => {
  const members = new Map();
  members.set('and', block(members)).set('or', block(members));
  expect(JSON.stringify(buildObject(members, 'full', 'acme_rule')).length).toBeLessThan(50_000);
});

test('documented ids stand in for made-up ones, but fill no unset argument', () => {
  const ids = new Map(Object.entries({ acme_box: '/boxes/1', acme_rack: '/racks/1', acme_room: '/rooms/1' }));
  expect(withIds({ id: 'a', rack_id: 'b', room_id: null, user_id: 'c' }, 'acme_box', ids)).toEqual({
    id: '/boxes/1',
    rack_id: '/racks/1',
    room_id: null,
    user_id: 'c',
  });
});

test('a refused value gives way to one that the provider lists', () => {
  const output = 'Path: rule[0].status\nGiven Value: x\nValid Values: [On Off ]';
  const refusal = { status: 'failed', failure: { output } };
  const corrected = withValidValues({ attributes: { name: 'x', rule: [{ status: 'x' }] } }, refusal);
  expect(corrected.attributes).toEqual({ name: 'x', rule: [{ status: 'On' }] });
  expect(withValidValues(corrected, refusal)).toBeUndefined();
});

test('only changes of type that can refuse a stored value are listed', () => {
  const older = ['object', { port: 'number', ids: ['set', 'string'], disk: ['list', ['object', { size: 'string' }]] }];
  const newer = ['object', { port: 'string', ids: ['list', 'string'], disk: ['set', ['object', { size: 'number' }]] }];
  expect(retyped(older, newer)).toEqual(['disk[*].size: string -> number']);
});
