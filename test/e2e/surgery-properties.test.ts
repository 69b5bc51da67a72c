import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { changeLines } from '../../src/cli/changes';
import { diff, edit, restore } from '../../src/index';
import { PLAIN } from '../../src/report/terminal';
import { folder } from '../support/cli';
import { holds } from '../support/properties';
import { CANARY, stateOf } from '../support/states';
import { widget } from '../support/widgets';

/** Spellings that JSON.parse and JSON.stringify would not give back. Files are handled as latin1, byte for byte. */
const DELICATE = '{"9":12345678901234567890.10,"1":1e400,"s":"\\u003c\\/\xff\xc0"}';

const secrets = fc.constantFrom('a', 'b', '"', '\\').map((tail) => CANARY + tail);
const scalars = fc.oneof(secrets, fc.nat(3), fc.boolean(), fc.constant(null));
const maps = fc.dictionary(secrets, scalars, { maxKeys: 2, noNullPrototype: true });
const blocks = fc.array(fc.record({ one: scalars, map: maps }, { noNullPrototype: true }), { maxLength: 2 });
const values = fc.oneof(scalars, maps, blocks, fc.array(scalars, { maxLength: 3 }));
const layouts = fc.tuple(fc.constantFrom(0, 2, '\t'), fc.constantFrom('\n', '\r\n'));

const spell = (resources, serial, [indent, newline]) =>
  JSON.stringify(stateOf(resources, { serial }), null, indent)
    .replaceAll('\n', newline)
    .replaceAll('"DELICATE"', DELICATE);

const named = (name, value) => widget(name, { delicate: 'DELICATE', value }, { unknown_field: true });
const saved = (text) => join(folder({ 'my.tfstate': Buffer.from(text, 'latin1') }), 'my.tfstate');
const stored = (file) => readFileSync(file, 'latin1');

function expectNoSecret(result) {
  expect(JSON.stringify([result, changeLines(result.changes, PLAIN)])).not.toContain(CANARY);
}

test('edit changes only the value and the serial, and shows neither value', () =>
  holds(
    fc.asyncProperty(values, values, layouts, async (before, after, layout) => {
      fc.pre(!isDeepStrictEqual(before, after));
      const resources = (value) => [named('a', before), named('b', value), named('c', before)];
      const frame = (serial, json) => spell(resources('HERE'), serial, layout).replace('"HERE"', () => json);
      const target = saved(frame(7, JSON.stringify(before)));
      const json = JSON.stringify(after);
      const result = await edit({ target, address: 'acme_widget.b', changes: [{ set: 'value', json }] });
      expect([stored(target), stored(result.backup)]).toEqual([frame(8, json), frame(7, JSON.stringify(before))]);
      expectNoSecret(result);
    }),
    20,
  ));

test('an edit as text stores the new value, and keeps every byte around it', () =>
  holds(
    fc.asyncProperty(values, values, layouts, async (before, after, layout) => {
      fc.pre(!isDeepStrictEqual(before, after));
      const target = saved(spell([named('a', before)], 7, layout));
      const editText = (text) => text.replace(/(?<="value": ).*(?=\n {2}\})/s, () => JSON.stringify(after));
      expectNoSecret(await edit({ target, address: 'acme_widget.a', editText }));
      const [head, tail] = spell([named('a', 'HERE')], 8, layout).split('"HERE"');
      const text = stored(target);
      expect([text.slice(0, head.length), text.slice(-tail.length)]).toEqual([head, tail]);
      expect(JSON.parse(text.slice(head.length, -tail.length))).toEqual(after);
    }),
    20,
  ));

test('diff names exactly the instances that differ, whatever the order and layout', () =>
  holds(
    fc.asyncProperty(fc.array(fc.tuple(values, values), { maxLength: 5 }), layouts, layouts, async (pairs, a, b) => {
      const side = (which) => pairs.map((pair, at) => named(`r${at}`, pair[which]));
      const result = await diff({ old: saved(spell(side(0), 7, a)), new: saved(spell(side(1).reverse(), 9, b)) });
      expect(result.changes.map(({ address }) => address)).toEqual(
        pairs.flatMap((pair, at) => (isDeepStrictEqual(...pair) ? [] : `acme_widget.r${at}`)),
      );
      expectNoSecret(result);
    }),
    60,
  ));

test('restore --address changes only that resource and the serial, and twice is once', () =>
  holds(
    fc.asyncProperty(values, values, fc.boolean(), layouts, async (then, now, isGone, layout) => {
      fc.pre(!isDeepStrictEqual(then, now));
      const backup = saved(spell([named('b', then), named('a', then), named('c', then)], 5, layout));
      const target = saved(spell([named('a', now), ...(isGone ? [] : [named('b', now)])], 7, layout));
      for (const written of [true, false]) {
        const result = await restore({ target, backup, address: 'acme_widget.b', force: !isGone });
        expect([result.written, stored(target)]).toEqual([
          written,
          spell([named('a', now), named('b', then)], 8, layout),
        ]);
        expectNoSecret(result);
      }
    }),
    20,
  ));
