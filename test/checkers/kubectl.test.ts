import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findBadStringData } from '../../src/checkers/kubectl/string-data';
import { holds } from '../support/properties';
import { change, examine, resource } from './examine';

const HEAD = 'apiVersion: v1\nkind: Secret\nmetadata:\n  name: token\n';
const NULL = `${HEAD}stringData: null\n`;
const ADDRESS = 'kubectl_manifest.token';
const AFFECTED = { provider: 'alekc/kubectl@2.0.4' };

const manifest = (body, attributes = {}, source = 'alekc/kubectl') =>
  resource(source, ADDRESS, { yaml_body: body, force_new: false, ...attributes });

describe('a null written in place becomes {}, and nothing else changes', () => {
  test.each([
    ['null', `${HEAD}stringData: `, 'null', '\n'],
    ['NULL', `${HEAD}stringData: `, 'NULL', '\n'],
    ['a tilde before a comment', `${HEAD}stringData: `, '~', ' # null\n'],
    ['quoted keys', '"apiVersion": "v1"\n"kind": "Secret"\n"stringData": ', 'null', '\n"type": "Opaque"\n'],
    ['JSON', '{"apiVersion":"v1","data":null,"kind":"Secret","stringData":', 'null', '}'],
    ['CRLF', `${HEAD.replaceAll('\n', '\r\n')}stringData: `, 'null', '\r\n'],
    ['wide characters before it', `# é 🔑 <&>\n${HEAD}stringData: `, 'null', '\n'],
    ['a document marker', `# note\n---\n${HEAD}stringData: `, 'null', '\n'],
    ['a broken second document', `${HEAD}stringData: `, 'null', '\n---\n[unclosed\n'],
    ['the last of two keys', `${HEAD}stringData:\n  a: b\nstringData: `, 'null', '\n'],
    ['an escaped key', `${HEAD}"string\\x44ata": `, 'null', '\n'],
  ])('%s', async (_, before, token, after) => {
    const { findings, repaired } = await examine([manifest(before + token + after)], AFFECTED);
    expect(findings).toMatchObject([{ severity: 'error', address: ADDRESS, fix: { safety: 'safe' } }]);
    expect(repaired).toEqual([manifest(`${before}{}${after}`)]);
  });

  test.each(['', '\n', '\n  # user: admin\ntype: Opaque\n'])('a bare key followed by %j', async (rest) => {
    const { repaired } = await examine([manifest(`${HEAD}stringData:${rest}`)], AFFECTED);
    expect(repaired).toEqual([manifest(`${HEAD}stringData: {}${rest}`)]);
  });
});

test.each([
  ['a string', `${HEAD}stringData: hunter2\n`],
  ['a quoted null', `${HEAD}stringData: "null"\n`],
  ['a list', `${HEAD}stringData:\n  - hunter2\n`],
  ['an alias', `${HEAD}data: &none null\nstringData: *none\n`],
  ['an anchor', `${HEAD}stringData: &none null\ndata: *none\n`],
  ['a merge', `${HEAD}<<: {stringData: null}\n`],
  ['force_new', NULL, { force_new: true }],
])('%s is reported without a patch or the value', async (_, body, attributes) => {
  const { findings, repaired } = await examine([manifest(body, attributes)], AFFECTED);
  expect(findings).toMatchObject([{ severity: 'error', fix: null, detail: expect.stringContaining('no patch') }]);
  expect(JSON.stringify(findings)).not.toContain('hunter2');
  expect(repaired).toBeUndefined();
});

test.each([
  ['an empty map', `${HEAD}stringData: {}\n`],
  ['a null inside the map', `${HEAD}stringData:\n  user: null\n`],
  ['an alias to a map', `${HEAD}data: &values {a: b}\nstringData: *values\n`],
  ['null data', `${HEAD}data: null\n`],
  ['a map as the last of two keys', `${NULL}stringData: {a: b}\n`],
  ['a map that overrides a merged null', `${HEAD}<<: {stringData: null}\nstringData: {}\n`],
  ['a nested key', `${HEAD}spec:\n  stringData: null\n`],
  ['the words in a block scalar', `${HEAD}note: |\n  stringData: null\n`],
  ['a second document', `${HEAD}---\n${NULL}`],
  ['another kind', NULL.replace('Secret', 'ConfigMap')],
  ['another API group', NULL.replace('v1', 'example.test/v1')],
  ['invalid YAML', `${NULL}[unclosed\n`],
  ['no body', null],
])('%s is no finding', async (_, body) => {
  expect((await examine([manifest(body)], AFFECTED)).findings).toEqual([]);
});

test.each([
  ['alekc/kubectl', '2.0.3', 'info'],
  ['alekc/kubectl', '2.0.4-incluster1', 'error'],
  ['alekc/kubectl', '2.0.4-rc2', 'error'],
  ['alekc/kubectl', '2.1.0-beta1', undefined],
  ['registry.opentofu.org/alekc/kubectl', '2.0.4', 'error'],
  ['froberg-co/kubectl', '2.0.4', 'info'],
  ['froberg-co/kubectl', '2.0.9', 'error'],
  ['gavinbunney/kubectl', '1.14.0', undefined],
])('%s %s: %s', async (source, version, severity) => {
  const { findings, repaired } = await examine([manifest(NULL, {}, source)], { provider: `${source}@${version}` });
  expect(findings[0]?.severity).toBe(severity);
  expect(repaired !== undefined).toBe(severity === 'error');
});

test('with the version unknown it warns, and offers no patch', async () => {
  expect((await examine([manifest(NULL)])).findings).toMatchObject([{ severity: 'warning', fix: null }]);
});

describe('in a plan', () => {
  const planning = (actions, after) => ({
    ...AFFECTED,
    changes: [change('alekc/kubectl', ADDRESS, { actions, after })],
  });

  test.each([[['create']], [['update']], [['delete', 'create']]])('%j is an error with no patch', async (actions) => {
    const { findings } = await examine([], planning(actions, { yaml_body: NULL }));
    expect(findings).toMatchObject([{ severity: 'error', address: ADDRESS, fix: null }]);
  });

  test('a body known only after apply is no finding', async () => {
    expect((await examine([], planning(['create'], {}))).findings).toEqual([]);
  });

  test('a Secret that is also in the state is reported once, and still patched', async () => {
    const { findings, repaired } = await examine([manifest(NULL)], planning(['update'], { yaml_body: NULL }));
    expect(findings).toHaveLength(1);
    expect(repaired).toEqual([manifest(`${HEAD}stringData: {}\n`)]);
  });
});

test('the cure lands on the null, wherever the other sections stand', () => {
  const sections = [
    'apiVersion: v1\n',
    'kind: Secret\n',
    'stringData: ~ # é\n',
    'metadata:\n  name: "a"\n  b: |\n    c\n',
    '"data":\n  k: v\n',
    'x: [\n 1]\n',
  ];
  holds(
    fc.property(
      fc.shuffledSubarray(sections, { minLength: sections.length }),
      fc.constantFrom('\n', '\r\n'),
      (order, newline) => {
        const body = order.join('').replaceAll('\n', newline);
        const start = body.indexOf('~');
        expect(findBadStringData(body)).toEqual({ found: 'null', cure: { start, end: start + 1, text: '{}' } });
      },
    ),
  );
});
