import { ExtData, encode } from '@msgpack/msgpack';
import { expect, test } from 'vitest';
import { toStateJson } from '../../src/provider/values';

const convert = (value, type) =>
  toStateJson({ msgpack: encode(value, { useBigInt64: true }), json: new Uint8Array() }, type);

test('numbers keep every digit', () => {
  expect(convert([2n ** 63n - 1n, '123456789012345678901234567890.5', 0.25], ['list', 'number'])).toBe(
    '[9223372036854775807,123456789012345678901234567890.5,0.25]',
  );
});

test('a dynamic value is stored with its type', () => {
  expect(convert({ body: [Buffer.from('["list","string"]'), ['<a>']] }, ['object', { body: 'dynamic' }])).toBe(
    '{"body":{"value":["\\u003ca\\u003e"],"type":["list","string"]}}',
  );
});

test('keys are sorted, and an unknown value is null', () => {
  expect(convert({ b: new ExtData(0, Uint8Array.of(0)), a: true }, ['map', 'bool'])).toBe('{"a":true,"b":null}');
});
