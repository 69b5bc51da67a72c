import { ExtData, encode } from '@msgpack/msgpack';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeValue, encodeValue, isSameValue, toStateJson, UNKNOWN, valueFromJson } from '../../src/provider/values';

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

test('a map may have the key __proto__', () => {
  const json = '{"__proto__":{"__proto__":"a"},"constructor":{}}';
  const type = ['map', ['map', 'string']];
  expect(toStateJson(encodeValue(valueFromJson(JSON.parse(json), type), type), type)).toBe(json);
});

test('what is known of an unknown value survives, as do exact numbers', () => {
  const type = ['tuple', ['string', 'number', 'number', 'number']];
  const sent = [new ExtData(12, Uint8Array.of(0x81, 1, 0xc2)), 2n ** 40n, '0.1000000000000000000001', 0.1];
  const msgpack = encode(sent, { useBigInt64: true });
  expect(encodeValue(decodeValue({ msgpack }, type), type).msgpack).toEqual(msgpack);
});

test('stored JSON is fitted to the type of another version', () => {
  const type = ['object', { port: 'number', added: 'bool', tags: ['map', 'string'] }];
  const value = valueFromJson({ port: '80', dropped: 1, tags: [] }, type);
  expect(toStateJson(encodeValue(value, type), type)).toBe('{"added":null,"port":80,"tags":null}');
});

test('order matters in a list and not in a set, and an unknown value equals nothing', () => {
  expect(isSameValue(['a', 'b'], ['b', 'a'], ['set', 'string'])).toBe(true);
  expect(isSameValue(['a', 'b'], ['b', 'a'], ['list', 'string'])).toBe(false);
  expect(isSameValue(UNKNOWN, UNKNOWN)).toBe(false);
});

test('any stored value comes back from the wire as it was', () => {
  const text = fc.oneof(fc.string({ unit: 'binary', maxLength: 300 }), fc.constant(`\ufeff${'x'.repeat(300)}`));
  const number = fc.oneof(fc.maxSafeInteger(), fc.double({ noNaN: true, noDefaultInfinity: true, min: 1e-9 }));
  const type = ['map', ['list', ['object', { text: 'string', number: 'number' }]]];
  const stored = fc.dictionary(text, fc.array(fc.record({ text: fc.option(text), number }), { maxLength: 3 }));
  fc.assert(
    fc.property(stored, (json) => {
      expect(JSON.parse(toStateJson(encodeValue(valueFromJson(json, type), type), type))).toEqual(json);
    }),
    { seed: 1 },
  );
});

test.each([
  [{ a: 1 }, ['object', { a: 'number', b: 'number' }]],
  [{ a: 1, c: 1 }, ['object', { a: 'number', b: 'number' }]],
  [[], ['map', 'string']],
  [['true'], ['list', 'bool']],
  [1, 'string'],
])('%j is refused as %j', (value, type) => {
  expect(() => convert(value, type)).toThrow('does not fit');
});
