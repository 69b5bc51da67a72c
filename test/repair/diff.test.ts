import { join } from 'node:path';
import { expect, test } from 'vitest';
import { diff } from '../../src/index';
import { folder, tfdoctor } from '../support/cli';
import { CANARY, SAVED_FORMS, stateText } from '../support/states';
import { localRoot, mark, widget } from '../support/widgets';

async function changesBetween(old, now) {
  const [a, b] = [old, now].map((state) => localRoot(state).file);
  return (await diff({ old: a, new: b })).changes;
}

const holding = (json) => stateText([widget('a', { v: '*' })]).replace('"*"', json);

test.each([
  ['1.50', '15e-1'],
  ['0', '-0.0'],
  ['100', '1E2'],
  ['"\\u003c"', '"<"'],
  ['{"a": 1, "b": [ ]}', '{"b":[],"a":1}'],
])('%s is the same as %s', async (a, b) => {
  expect(await changesBetween(holding(a), holding(b))).toEqual([]);
});

test.each([
  ['12345678901234567890123', '12345678901234567890124'],
  ['1', '10'],
  ['1', '"1"'],
  ['"a b"', '"ab"'],
  ['"a\\" b"', '"a\\"b"'],
  ['null', '[]'],
  ['{}', '[]'],
])('%s differs from %s', async (a, b) => {
  expect(await changesBetween(holding(a), holding(b))).toMatchObject([{ change: 'changed', paths: [['v']] }]);
});

test.each(Object.entries(SAVED_FORMS))('a state saved with %s holds the same', async (_, save) => {
  expect(await changesBetween(holding('1'), save(holding('1')))).toEqual([]);
});

test('the defaults and the order that another release writes do not count', async () => {
  const newer = { identity_schema_version: 0, sensitive_attributes: [], dependencies: ['b.b', 'a.a'] };
  expect(await changesBetween([widget('a', {}, { dependencies: ['a.a', 'b.b'] })], [widget('a', {}, newer)])).toEqual(
    [],
  );
});

test('taint, providers, deposed objects and outputs count', async () => {
  const outputs = (value) => ({ outputs: { url: { value, type: 'string' } } });
  const moved = { ...widget('b'), provider: `${widget('b').provider}.eu` };
  const changes = await changesBetween(
    stateText([widget('a'), widget('b'), widget('c')], outputs('x')),
    stateText(
      [widget('a', {}, { status: 'tainted' }), moved, widget('c', {}, { deposed: '00000001' })],
      outputs(CANARY),
    ),
  );
  expect(changes.map(({ address, change, fields }) => [address, change, ...fields].join(' '))).toEqual([
    'acme_widget.a changed status',
    'acme_widget.b changed provider',
    'acme_widget.c added',
    'acme_widget.c removed',
    'output.url changed value',
  ]);
});

test('a path goes into blocks, and stops at maps and at sensitive values', async () => {
  const version = (key, fields) => [
    widget('a', { rule: [{ port: key }], tags: { [key]: 1 }, keys: [{ [key]: 1 }] }, fields),
  ];
  const [{ paths }] = await changesBetween(version('x', { sensitive_attributes: [mark('keys')] }), version(CANARY));
  expect(paths).toEqual([['rule', 0, 'port'], ['tags'], ['keys']]);
});

test('the command compares with the current root by default, and reads standard input', async () => {
  const cwd = folder({ 'terraform.tfstate': holding('true') });
  const { code, stdout } = await tfdoctor(['diff', '-'], { cwd, input: holding('false') });
  expect([code, stdout]).toEqual([2, expect.stringContaining('~ acme_widget.a\n    ~ v: false -> true\n')]);
  expect((await tfdoctor(['diff', join(cwd, 'terraform.tfstate'), cwd])).code).toBe(0);
  expect(await tfdoctor(['diff', 'gone.tfstate'], { cwd })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('cannot read gone'),
  });
});
