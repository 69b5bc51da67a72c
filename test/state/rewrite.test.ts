import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseState } from '../../src/state/parse';
import { rewriteState } from '../../src/state/rewrite';
import { holds } from '../support/properties';
import { resourceOf, stateOf } from '../support/states';

const EVERY_FIELD = {
  schema_version: 3,
  deposed: '0a1b2c3d',
  identity: { id: 'a' },
  dependencies: ['b_c.d'],
  sensitive_attributes: [],
};

const values = fc.jsonValue({ maxDepth: 2, stringUnit: 'grapheme' }).map((value) => JSON.parse(JSON.stringify(value)));
const attributes = fc.dictionary(fc.constantFrom('a', 'b', 'é"', '7'), values, { noNullPrototype: true });
const resources = fc
  .array(fc.array(attributes, { minLength: 1, maxLength: 3 }), { minLength: 1, maxLength: 3 })
  .map((lists) =>
    lists.map((list, at) =>
      resourceOf(
        'a/b',
        `b_c.r${at}`,
        list.map((attributes, index_key) => ({ index_key, attributes, ...EVERY_FIELD })),
      ),
    ),
  );
const edits = fc.oneof(
  fc.record({
    op: fc.constant('set'),
    path: fc.constant(['attributes', 'a']),
    json: values.map((value) => JSON.stringify(value)),
  }),
  fc.constant({ op: 'remove', path: ['attributes', 'é"'] }),
  fc.constant({ op: 'drop' }),
);

test('a patch does to the bytes what it would do to the parsed state, and changes no byte outside its instance', () => {
  holds(
    fc.property(resources, fc.constantFrom(0, 2, '\t'), edits, fc.nat(), (list, indent, edit, choice) => {
      const expected = structuredClone(stateOf(list));
      const state = parseState(Buffer.from(JSON.stringify(expected, null, indent)), '');
      const at = choice % list.length;
      const index = choice % list[at].instances.length;
      const target = state.resources[at].instances[index];
      const after = rewriteState(state, [{ target, edits: [edit] }], state.serial);

      const { instances } = expected.resources[at];
      if (edit.op === 'set') instances[index].attributes.a = JSON.parse(edit.json);
      if (edit.op === 'remove') delete instances[index].attributes['é"'];
      if (edit.op === 'drop') instances.splice(index, 1);
      if (instances.length === 0) expected.resources.splice(at, 1);
      expect(JSON.parse(after.toString())).toEqual(expected);
      expect(parseState(after, '', state).resources).toEqual(parseState(after, '').resources);
      if (edit.op === 'drop') return;
      expect(after.subarray(0, target.start)).toEqual(state.bytes.subarray(0, target.start));
      expect(after.subarray(target.end - state.bytes.length)).toEqual(state.bytes.subarray(target.end));
    }),
  );
});

test('sensitive paths keep pointing at their values when an element goes', () => {
  const path = (index) => [
    { type: 'get_attr', value: 'pools' },
    { type: 'index', value: { value: index, type: 'number' } },
  ];
  const resource = resourceOf('a/b', 'b_c.d', [
    { attributes: { pools: ['x', 'y', 'z'] }, sensitive_attributes: [path(0), path(2)] },
  ]);
  const state = parseState(Buffer.from(JSON.stringify(stateOf([resource]))), '');
  const after = rewriteState(
    state,
    [{ target: state.resources[0].instances[0], edits: [{ op: 'remove', path: ['attributes', 'pools', 0] }] }],
    8n,
  );
  expect(JSON.parse(after.toString()).resources[0].instances[0]).toMatchObject({
    attributes: { pools: ['y', 'z'] },
    sensitive_attributes: [path(1)],
  });
});
