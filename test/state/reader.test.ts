// The reader reuses what it has seen before in several ways. None of them may show in its result.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EarlierReading } from '../../src/state/earlier-reading';
import { JsonScanner } from '../../src/state/json-scanner';
import { parseState } from '../../src/state/parse';
import { StateReader } from '../../src/state/reader';
import { TextScanner } from '../../src/state/text-scanner';
import { holds } from '../support/properties';
import { stateOf } from '../support/states';

const AWS = 'provider["registry.terraform.io/hashicorp/aws"]';
const few = (...values) => fc.constantFrom(...values);

/** Some of the fields, mostly in one order. */
const objectOf = (fields, requiredKeys) =>
  fc
    .tuple(fc.record(fields, { requiredKeys }), few(0, 0, 0, 1, 3))
    .map(([object, turn]) => Object.entries(object).map((_, at, all) => all[(at + turn) % all.length]))
    .map(Object.fromEntries);

const instances = objectOf(
  {
    index_key: few(1, 12, 'a', 'a:b', null),
    schema_version: few(0, 1, 10),
    status: few('tainted', ''),
    attributes: few({ id: 'a' }, { id: 'b', big: 'x'.repeat(9000) }, { 'é"': [{}], id: null }),
    dependencies: few([], ['a.b'], ['a.b', 'a.c']),
    'not: known': few(1, {}),
  },
  [],
);
const resources = objectOf(
  {
    module: few('module.a', 'module.ab'),
    mode: few('managed', 'data'),
    type: few('aws_vpc', 'aws_vpc_endpoint'),
    name: few('a', 'ab', 'é\n'),
    provider: few(AWS, `${AWS}.east`),
    instances: fc.array(instances, { maxLength: 3 }),
  },
  ['mode'],
);
const lists = fc.array(resources, { maxLength: 12 });
const indents = few('', '  ', '\t', '\r\n');

const bytesOf = (list, indent) => Buffer.from(JSON.stringify(stateOf(list), null, indent));

const expected = (list) =>
  list.map(({ module = '', mode, type = '', name = '', provider, instances = [] }) => ({
    names: [module, mode, type, name, provider],
    instances: instances.map(({ index_key, schema_version = 0, status, attributes, dependencies }) => ({
      facts: [index_key ?? undefined, schema_version, status === 'tainted', dependencies],
      values: [attributes ?? {}, attributes?.id, attributes?.['é"']],
    })),
  }));

function read(json, earlier) {
  const reader = new StateReader(json, earlier);
  reader.readTop();
  expect(reader.flaws).toEqual([]);
  for (const kind of reader.kinds.all) {
    const alike = reader.resources.filter((resource) => resource.kind === kind);
    expect(kind.instanceCount).toBe(alike.flatMap(({ instances }) => instances).length);
  }
  return reader.resources.map(({ module, mode, type, name, providerText, instances }) => ({
    names: [module, mode, type, name, providerText],
    instances: instances.map((one) => ({
      facts: [one.key, one.schemaVersion, one.isTainted, one.dependencies],
      values: [one.attributes(), one.attribute('id'), one.attribute('é"')],
    })),
  }));
}

test.each([
  ['bytes', (bytes) => new JsonScanner(bytes)],
  ['text', (bytes) => new TextScanner(bytes, bytes.toString('latin1'))],
])('scanning %s finds what was stored', (_, scannerOf) => {
  holds(
    fc.property(lists, indents, (list, indent) => {
      expect(read(scannerOf(bytesOf(list, indent)))).toEqual(expected(list));
    }),
  );
});

test('an earlier reading changes nothing, wherever the state was changed', () => {
  const changes = fc.array(fc.tuple(fc.nat(12), fc.nat(1), fc.array(resources, { maxLength: 1 })), { maxLength: 3 });
  holds(
    fc.property(lists, changes, indents, (before, splices, indent) => {
      const after = splices.reduce((list, [at, count, added]) => list.toSpliced(at, count, ...added), before);
      const earlier = new EarlierReading(parseState(bytesOf(before, indent), 'before'));
      expect(read(new JsonScanner(bytesOf(after, indent)), earlier)).toEqual(expected(after));
    }),
  );
});

test('what was derived from an instance is kept only while its resource is unchanged', () => {
  const withIds = (...ids) =>
    bytesOf(ids.map((id, at) => ({ mode: 'managed', name: `r${at}`, instances: [{ attributes: { id } }] })));
  const asked = [];
  const idOf = (instance) => asked[asked.push(instance.attribute('id')) - 1];
  const idsIn = ({ resources }) => resources.map(({ instances }) => instances[0].derived(idOf));
  const before = parseState(withIds('a', 'b', 'c'), 'before');
  expect(idsIn(before)).toEqual(['a', 'b', 'c']);
  const after = parseState(withIds('a', 'x', 'c'), 'after', before);
  expect([idsIn(after), asked]).toEqual([
    ['a', 'x', 'c'],
    ['a', 'b', 'c', 'x'],
  ]);
  expect(after.resources[0].instances[0].derived(({ address }) => address)).toBe('.r0');
});
