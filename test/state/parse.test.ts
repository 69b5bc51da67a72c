import { expect, test } from 'vitest';
import { parseState } from '../../src/state/parse';
import { CANARY, resourceOf, SAVED_FORMS, secret, stateText } from '../support/states';

const parse = (content) => parseState(Buffer.from(content), 'my.tfstate');
const whole = stateText([secret()]);

test.each([
  ['an empty file', '', /is empty/],
  ['a truncated file', whole.slice(0, whole.indexOf(CANARY) + 20), /is truncated.*line \d+, column \d+/],
  ['a merge conflict', whole.replace('  "serial"', '<<<<<<< HEAD\n  "serial"'), /merge conflict at line 4/],
  ['a comment', whole.replace('  "serial"', '// note\n"serial"'), /JSON has no comments/],
  ['a fault inside attributes', whole.replace('false', `${CANARY}`), /not valid JSON at line/],
  ['version 3', '{"version": 3, "modules": []}', /version 3 state/],
  [
    'the backend stub',
    `{"version": 3, "backend": {"type": "s3", "config": {"secret_key": "${CANARY}"}}}`,
    /backend settings/,
  ],
  [
    'an encrypted state',
    '{"serial": 1, "encrypted_data": "AAAA", "encryption_version": "v0"}',
    /encrypted by OpenTofu/,
  ],
  ['the output of show -json', '{"format_version": "1.0", "values": {}}', /output of `show -json`/],
  ['an interrupted write', `!${whole.slice(1)}`, /tfdoctor restore/],
  ['endless nesting', whole.replace('false', '['.repeat(1e6)), /nested deeper than the limit/],
])('%s is refused with its cause, and nothing of its content', (_, content, cause) => {
  expect(() => parse(content)).toThrow(cause);
  expect(() => parse(content)).toThrow(new RegExp(`^my.tfstate (?!.*${CANARY})`));
});

test('addresses are as Terraform prints them', () => {
  const instances = [{ index_key: 0 }, { index_key: '0' }, { index_key: 'a"b\n${c}', deposed: '0a1b2c3d' }].map(
    (fields) => ({ attributes: {}, ...fields }),
  );
  const resource = { ...resourceOf('a/b', 'b_c.d', instances), module: 'module.net["x.y"]' };
  expect(parse(stateText([resource])).resources[0].instances.map(({ address }) => address)).toEqual([
    'module.net["x.y"].b_c.d[0]',
    'module.net["x.y"].b_c.d["0"]',
    'module.net["x.y"].b_c.d["a\\"b\\n$${c}"]',
  ]);
});

test.each(Object.entries(SAVED_FORMS))('a state saved with %s holds the same', (_, save) => {
  expect(parse(save(whole)).resources[0].instances[0].attributes()).toEqual(secret().instances[0].attributes);
});

test('a serial above 2^53 is exact', () => {
  expect(parse(whole.replace('"serial": 7', '"serial": 9007199254740993')).serial).toBe(9007199254740993n);
});

test('a serial that stands twice, the second time as a list, is a flaw', () => {
  const { flaws } = parse(whole.replace('"lineage"', '"serial": [7, 7], "lineage"'));
  expect(flaws.map(({ kind, field }) => `${kind} ${field}`)).toEqual(['repeated serial', 'invalid serial']);
});
