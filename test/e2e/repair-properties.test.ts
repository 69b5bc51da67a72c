import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyFixes, planFixes, restore } from '../../src/index';
import { folder } from '../support/cli';
import { holds } from '../support/properties';
import { resourceOf, secret, stateOf } from '../support/states';

const providers = ['alekc/kubectl@2.0.4'];
const fix = async (file) => applyFixes(await planFixes({ targets: [file], providers }));

/** Spellings that JSON.parse and JSON.stringify would not give back. */
const DELICATE = Buffer.concat([
  Buffer.from('{"9":12345678901234567890.10,"1":1e400,"s":"\\u003c\\/'),
  Buffer.of(0xff, 0xc0),
  Buffer.from('"}'),
]);

const states = fc
  .tuple(
    fc.array(fc.tuple(fc.constantFrom('null', '{}'), fc.string({ unit: 'grapheme' })), { maxLength: 4 }),
    fc.constantFrom(0, 2),
    fc.constantFrom('\n', '\r\n'),
  )
  .map(([secrets, indent, newline]) => {
    const resources = [
      secret(),
      resourceOf('a/b', 'b_c.d', [{ attributes: 'DELICATE', unknown_field: true }]),
      ...secrets.map(([stringData, key], at) => secret(`s${at}`, { index_key: key }, stringData)),
    ];
    const [head, tail] = JSON.stringify(stateOf(resources), null, indent).replaceAll('\n', newline).split('"DELICATE"');
    return Buffer.concat([Buffer.from(head), DELICATE, Buffer.from(tail)]);
  });

const withSerial = (bytes, serial) => bytes.toString('latin1').replace(/("serial": ?)7/, `$1${serial}`);

test('fix changes only the faults and the serial, twice is once, and restore undoes it', () =>
  holds(
    fc.asyncProperty(states, async (original) => {
      const file = join(folder({ 'my.tfstate': original }), 'my.tfstate');
      const { targets } = await fix(file);
      const repaired = readFileSync(file, 'latin1');
      expect(repaired).toBe(withSerial(original, 8).replaceAll('stringData: null', 'stringData: {}'));
      expect(readFileSync(targets[0].backup).equals(original)).toBe(true);
      await fix(file);
      expect(readFileSync(file, 'latin1')).toBe(repaired);
      await restore({ target: file });
      expect(readFileSync(file, 'latin1')).toBe(withSerial(original, 9));
    }),
    30,
  ));
