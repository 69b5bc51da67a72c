import fc from 'fast-check';
import { expect, test } from 'vitest';
import { JsonScanner, JsonSyntaxError, MAX_DEPTH } from '../../src/state/json-scanner';
import { childrenOf, parseSpan } from '../../src/state/json-spans';
import { TextScanner } from '../../src/state/text-scanner';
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
  .tuple(fc.jsonValue({ stringUnit: 'binary' }), fc.constantFrom('', ' ', '    ', '\t', '\r\n', ' '.repeat(9)))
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

test('pairing the brackets of valid text ends a value where the byte scanner does', () => {
  const strings = fc.string({ unit: fc.constantFrom(...'{}[]"\\\n\u2028\x85é') });
  const tricky = fc.dictionary(strings, fc.array(strings)).map((value) => JSON.stringify(value));
  holds(
    fc.property(fc.oneof(documents, tricky), (text) => {
      const bytes = Buffer.from(`[${text},{"after":[]}]`);
      expect(new TextScanner(bytes, bytes.toString('latin1')).endOfValue(1)).toBe(1 + Buffer.byteLength(text));
    }),
  );
});

test.each([false, true])('the limit of depth is the same when the text is known to be valid: %s', (isKnown) => {
  const endAtDepth = (depth) => {
    const text = `${'['.repeat(depth)}${']'.repeat(depth)}`;
    return (isKnown ? new TextScanner(Buffer.from(text), text) : new JsonScanner(Buffer.from(text))).endOfValue(0);
  };
  expect(endAtDepth(MAX_DEPTH)).toBe(2 * MAX_DEPTH);
  expect(() => endAtDepth(MAX_DEPTH + 1)).toThrow(JsonSyntaxError);
});
