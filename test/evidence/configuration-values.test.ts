import fc from 'fast-check';
import { expect, test } from 'vitest';
import { openConfiguration } from '../../src/evidence/configuration/files';
import { UNKNOWN } from '../../src/evidence/configuration/model';
import { hclString } from '../../src/support/quote';
import { folder } from '../support/cli';

const LOCALS =
  'locals {\n  port = 80\n  ports = [local.port, 443]\n  loop = [local.loop]\n}\nvariable "x" { default = 1 }\n';

async function resourceWith(expression, files = {}) {
  const root = folder({ 'main.tf': `${LOCALS}resource "a_b" "c" {\n  value = ${expression}\n}\n`, ...files });
  const { resources, problems } = await openConfiguration(root).load();
  expect(problems).toEqual([]);
  return resources[0];
}
const evaluate = async (expression, files) => (await resourceWith(expression, files)).argument('value');
const yaml = (text) => `yamldecode(<<-YAML\n${text.replace(/^/gm, '    ')}\n  YAML\n  )`;

test.each([
  ['{ a = 1, "b c" : [true, null, -2.5], /* note */ null = " x " }', { a: 1, 'b c': [true, null, -2.5], null: ' x ' }],
  ['1e3', 1000],
  ['{\n  a = b\n  (local.port) = 2\n}', { a: UNKNOWN, 80: 2 }],
  ['"\\u00e9\\n\\"$${a} %%{b} \\\\n"', 'é\n"${a} %{b} \\n'],
  ['"${local.port}"', 80],
  ['" ${local.port} ${~ "x" ~} y"', ' 80xy'],
  ['<<E\n a\\n ${local.port}\n\nE', ' a\\n 80\n\n'],
  ['<<E\n${local.port}\nE', '80\n'],
  ['<<E\nE', ''],
  ['[local.ports[1], local.ports.0, (local.ports)[5], local.loop]', [443, 80, UNKNOWN, [UNKNOWN]]],
  ['merge({ a = 1, b = 1 }, { b = concat([1], [[2]]) })', { a: 1, b: [1, [2]] }],
  [
    '[var.x, "a-${var.x}", 1 + 2, true ? 1 : "a", [for a in [1] : a], local.ports[*], upper("a")]',
    Array(7).fill(UNKNOWN),
  ],
  ['{ a = { (var.x) = 1 }, b = merge({ c = 1 }, var.x), d = 1 }', { a: UNKNOWN, b: UNKNOWN, d: 1 }],
  ['concat([[1], [2]]...)', UNKNOWN],
  ['jsondecode(<<E\n{"a": ${var.x}, "b": "v${var.x}", "c": ${local.port}}\nE\n)', { a: UNKNOWN, b: UNKNOWN, c: 80 }],
  [
    '[jsondecode("{"), yamldecode("a: ["), yamldecode("a: 1\\n---\\nb: 1"), file("missing"), file(".")]',
    Array(5).fill(UNKNOWN),
  ],
  [
    yaml('---\na: 80\nb: "80"\nc: yes\nd:\ne: !!str 1\nf: 0755'),
    { a: 80, b: '80', c: true, d: null, e: '1', f: UNKNOWN },
  ],
  [yaml('a: &a { x: 1 }\nb:\n  <<: *a\n  z: 2'), { a: { x: 1 }, b: { x: 1, z: 2 } }],
  [yaml('image: app:${var.x}\nport: ${local.port}'), { image: UNKNOWN, port: 80 }],
  [yaml('a:\n  b: 1\n  ${indent(2, var.x)}\nc: 1'), { a: UNKNOWN, c: 1 }],
  [yaml('a:\n- 1\n%{ for v in var.x ~}\n- ${v}\n%{ endfor ~}\nb: 1'), { a: [1, UNKNOWN], b: 1 }],
  [yaml('a:\n  b: 1\n%{ if var.x }\n  c:\n    d: 1\n%{ endif }\ne: 1'), { a: UNKNOWN, e: 1 }],
])('%s', async (expression, expected) => {
  expect(await evaluate(expression)).toEqual(expected);
});

test('files and templates are read from the root', async () => {
  const files = { 'a.yaml': '\ufeffa: ${not}\r\nb: 1\r\n', 'b.tftpl': 'a: ${port}\nb: ${other}' };
  expect(await evaluate('yamldecode(file("${path.module}/a.yaml"))', files)).toEqual({ a: '${not}', b: 1 });
  expect(await evaluate('yamldecode(templatefile("b.tftpl", { port = 80, other = var.x }))', files)).toEqual({
    a: 80,
    b: UNKNOWN,
  });
});

test('JSON text keeps what is known of it', async () => {
  const resource = await resourceWith('jsonencode({ kind = "Secret", data = var.x })');
  expect(resource.argument('value')).toBe(UNKNOWN);
  expect(resource.jsonArgument('value')).toEqual({ kind: 'Secret', data: UNKNOWN });
});

test('strings of the JSON syntax are templates', async () => {
  const value = [
    '${local.port}',
    'END ${local.port}\n',
    '$${a}',
    '${var.x}',
    { '${local.port}': '${yamldecode("a: 1")}' },
  ];
  const root = folder({
    'main.tf.json': JSON.stringify({ locals: { port: 80 }, resource: { a_b: { c: { value } } } }),
  });
  const [resource] = (await openConfiguration(root).load()).resources;
  expect(resource.argument('value')).toEqual([80, 'END 80\n', '${a}', UNKNOWN, { 80: { a: 1 } }]);
});

test('aliases that multiply are unknown, and quickly', async () => {
  const levels = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
  expect(await evaluate(yaml(['a0: &a0 1', ...levels].join('\n')))).toBe(UNKNOWN);
});

const text = fc.string({ unit: fc.constantFrom(...'ab \n\t"\\#/*{}=é🙂', '${a', '%{a') });
const { json } = fc.letrec((tie) => ({
  json: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null)),
    fc.array(tie('json'), { maxLength: 4 }),
    fc.dictionary(text, tie('json'), { maxKeys: 4, noNullPrototype: true }),
  ),
}));

function toHcl(value) {
  if (typeof value === 'string') return hclString(value);
  if (Array.isArray(value)) return `[${value.map(toHcl).join(', ')}]`;
  if (typeof value !== 'object' || value === null) return String(value);
  return `{\n${Object.entries(value)
    .map(([key, member]) => `${hclString(key)} = ${toHcl(member)}\n`)
    .join('')}}`;
}

test('any value reads back the same as a literal, as JSON text and as YAML text', () =>
  fc.assert(
    fc.asyncProperty(json, async (value) => {
      const encoded = hclString(JSON.stringify(value));
      const forms = `[${toHcl(value)}, jsondecode(${encoded}), yamldecode(${encoded})]`;
      expect(await evaluate(forms)).toEqual([value, value, value]);
    }),
    { seed: 1, numRuns: 150 },
  ));

test('no cut through a file makes loading throw', () => {
  const whole = `${LOCALS}resource "a_b" "c" {\n  value = ${yaml('a: "${local.ports[0]}"\n%{ if true }b: 1%{ endif }')}\n}\n`;
  return fc.assert(
    fc.asyncProperty(fc.nat(whole.length), fc.nat(20), async (at, length) => {
      const root = folder({ 'main.tf': whole.slice(0, at) + whole.slice(at + length) });
      const { resources, problems } = await openConfiguration(root).load();
      for (const resource of resources) resource.argument('value');
      expect(problems.length).toBeLessThan(2);
    }),
    { seed: 1, numRuns: 150 },
  );
});
