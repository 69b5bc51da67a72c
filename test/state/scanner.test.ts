import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonScanner, JsonSyntaxError } from '../../src/state/json-scanner';
import { childrenOf, parseSpan } from '../../src/state/json-spans';
import { parseJson } from '../../src/support/json';
import { holds } from '../support/properties';

function accepts(text) {
  try {
    const json = new JsonScanner(Buffer.from(text));
    json.skipValue();
    json.expectEnd();
    return true;
  } catch (error) {
    if (error instanceof JsonSyntaxError) return false;
    throw error;
  }
}

const documents = fc
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom('', ' ', '    ', '\t', '\r\n'))
  .map(([value, indent]) => JSON.stringify(value, null, indent));

test('the scanner agrees with JSON.parse on damaged documents', () => {
  const damage = fc.tuple(
    fc.nat(),
    fc.nat(3),
    fc.string({ unit: fc.constantFrom(...'{}[]",:\\u0-+.eEtfn \n\0é'), maxLength: 3 }),
  );
  holds(
    fc.property(documents, damage, (text, [position, length, insert]) => {
      const at = position % (text.length + 1);
      const damaged = text.slice(0, at) + insert + text.slice(at + length);
      expect(accepts(text)).toBe(true);
      expect(accepts(damaged)).toBe(parseJson(damaged) !== undefined);
    }),
    3000,
  );
});

test('spans hold the values that JSON.parse finds', () => {
  holds(
    fc.property(documents, (text) => {
      const [bytes, value] = [Buffer.from(text), JSON.parse(text)];
      const children = childrenOf(bytes, { start: 0, end: bytes.length }).map(({ step, value }) => [
        String(step),
        parseSpan(bytes, value),
      ]);
      expect(children).toEqual(typeof value === 'object' && value ? Object.entries(value) : []);
    }),
  );
});
