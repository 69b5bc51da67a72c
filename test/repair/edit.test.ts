import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { edit, restore } from '../../src/index';
import { unknownAttributes } from '../../src/repair/unknown-attributes';
import { parseState } from '../../src/state/parse';
import { acmeProviders, widgets } from '../support/acme';
import { httpBackend } from '../support/backends';
import { folder, tfdoctor } from '../support/cli';
import { CANARY, resourceOf, SAVED_FORMS, stateText } from '../support/states';
import { localRoot, mark, widget } from '../support/widgets';

const address = 'acme_widget.a';
const change = ({ target }, ...changes) => edit({ target, address, changes });

test('the options apply in order, and the preview hides the values', async () => {
  const root = localRoot([widget('a', { ports: [1, 2], tags: {}, on: true })]);
  const args = ['--unset', 'ports[0]', '--set', 'ports[1]=3', '--set', `tags["a=b"]="${CANARY}"`, '--set', 'on=false'];
  const { code, stdout } = await tfdoctor(['edit', address, '--state', root.target, '--yes', ...args]);
  expect([code, root.instance().attributes]).toEqual([
    0,
    { id: 'a', ports: [2, 3], tags: { 'a=b': CANARY }, on: false },
  ]);
  expect(stdout).toContain('~ tags: {} -> (object)\n    ~ on: true -> false');
  expect(stdout).not.toContain(CANARY);
});

describe('a name that the instance lacks', () => {
  const stored = { instance_type: 'a', tags: {}, ipv4_address: '', min_size: 1 };
  const set = (name) => ({ set: name, json: '1' });

  test.each(['instance_typ', 'instance_tpye', 'instance_types', 'instance_tipe', 'InstanceType', 'tag.a'])(
    '%s is refused as a slip, unless it is forced',
    async (name) => {
      const root = localRoot([widget('a', stored)]);
      await expect(change(root, set(name))).rejects.toThrow(/Did you mean (instance_type|tags)\?/);
      expect(root.read()).toBe(root.original);
      expect((await edit({ ...root, address, changes: [set(name)], force: true })).written).toBe(true);
    },
  );

  test.each([
    ['like no other', [set('region')]],
    ['a sibling of another', [set('ipv6_address'), set('max_size'), set('tags_all'), set('ip')]],
    ['held by another instance of the type', [set('tag')]],
    ['a new name for a removed one', [{ unset: 'min_size' }, set('minsize')]],
  ])('is added if it is %s', async (_, changes) => {
    const root = localRoot([widget('a', stored), widget('b', { ...stored, tag: 1 })]);
    expect((await change(root, ...changes)).written).toBe(true);
  });
});

test('a resource means all its current instances, and restore undoes the edit', async () => {
  const instances = [{ index_key: 'x' }, { index_key: 'x', deposed: '00000001' }, { index_key: 'y' }];
  const root = localRoot([
    resourceOf(
      'acme/acme',
      address,
      instances.map((one) => ({ ...one, attributes: { n: 0 } })),
    ),
  ]);
  const sizes = () => root.resources()[0].instances.map(({ attributes }) => attributes.n);
  await change(root, { set: 'n', json: '1' });
  expect(sizes()).toEqual([1, 0, 1]);
  await edit({ ...root, address: `${address}["x"]`, deposed: '00000001', changes: [{ set: 'n', json: '2' }] });
  expect(sizes()).toEqual([1, 2, 1]);
  await restore(root);
  expect(sizes()).toEqual([1, 0, 1]);
});

test.each([
  [{ set: 'ports[3]', json: '9' }, 'the list has 2 elements'],
  [{ set: 'none[1]', json: '9' }, 'the list has 0 elements'],
  [{ set: 'absent[2].a', json: '9' }, 'the list has 0 elements'],
  [{ set: 'ports.a', json: '9' }, 'is of another type'],
  [{ set: 'id', json: CANARY }, 'the value for id is not JSON'],
  [{ set: 'a..b', json: '1' }, 'is not the path of an attribute'],
  [{ set: 'id', file: 'missing.txt' }, 'cannot read missing.txt'],
  [{ unset: 'prots' }, 'there is no prots to remove'],
])('%j is refused', async (refused, message) => {
  const root = localRoot([widget('a', { ports: [1, 2], none: null })]);
  const error = await change(root, refused).catch((thrown) => thrown);
  expect(error.message).toContain(message);
  expect(error.message).not.toContain(CANARY);
  expect([root.read(), root.names()]).toEqual([root.original, ['terraform.tfstate']]);
});

test('flat attributes are not hidden behind new ones', async () => {
  const root = localRoot([resourceOf('acme/acme', address, [{ attributes_flat: { id: 'a' } }])]);
  await expect(change(root, { set: 'id', json: '"b"' })).rejects.toThrow('has no "attributes" object');
});

test('an edit that changes nothing writes nothing', async () => {
  const root = localRoot([widget('a', { n: 1 })]);
  expect(await change(root, { set: 'n', json: '1' })).toMatchObject({ written: false, changes: [] });
  expect(root.read()).toBe(root.original);
});

test.each([['as it is', (text) => text], ...Object.entries(SAVED_FORMS)])('a secret file saved %s', async (_, save) => {
  const files = folder({ password: save(`${CANARY}\n`), pem: save('one\ntwo\n') });
  const root = localRoot([widget('a')]);
  await change(root, ...['password', 'pem'].map((set) => ({ set, file: join(files, set) })));
  expect(root.instance().attributes).toEqual({ id: 'a', password: CANARY, pem: 'one\ntwo\n' });
});

describe('sensitive paths', () => {
  const secretive = () =>
    localRoot([
      widget('a', { list: ['x', CANARY, 'y'], key: 'k' }, { sensitive_attributes: [mark('list', 1), mark('key')] }),
    ]);

  test.each([
    [{ unset: 'list[0]' }, [mark('list', 0), mark('key')]],
    [{ unset: 'key' }, [mark('list', 1)]],
    [{ set: 'key', json: '"new"' }, [mark('list', 1), mark('key')]],
    [{ set: 'list', json: `["${CANARY}", "y"]` }, [mark('list', 0), mark('key')]],
    [{ set: 'list', json: '[]' }, [mark('key')]],
    [{ set: 'copy', json: '"k"' }, [mark('list', 1), mark('key'), mark('copy')]],
  ])('follow %j', async (made, marks) => {
    const root = secretive();
    await change(root, made);
    expect(root.instance().sensitive_attributes).toEqual(marks);
  });

  test('follow a value that is renamed in the editor', async () => {
    const root = secretive();
    await edit({ ...root, address, editText: (text) => text.replace('"key": ', '"token": ') });
    expect(root.instance().sensitive_attributes).toEqual([mark('list', 1), mark('token')]);
  });
});

describe('as text', () => {
  test('a state on one line is shown indented, and only the changed values are written', async () => {
    const root = localRoot(JSON.stringify(JSON.parse(stateText([widget('a', { n: 0, list: [1, 2, 3] })]))));
    const editText = (text) => text.replace('\n    "n": 0', '"n": 1e400').replace(/,\s+2,\s+3/, '');
    await edit({ ...root, address, editText });
    expect(root.read()).toBe(root.original.replace('"n":0,"list":[1,2,3]', '"n":1e400,"list":[1]').replace(':7', ':8'));
  });

  test('text that is not JSON comes back for another try', async () => {
    const root = localRoot([widget('a', { n: 0 })]);
    const problems = [];
    const editText = (text, problem) => {
      problems.push(problem);
      return problem ? text.replace('oops', '1') : text.replace('"n": 0', '"n": oops');
    };
    await edit({ ...root, address, editText });
    expect([problems[1], root.instance().attributes.n]).toEqual([expect.stringContaining('at line 5'), 1]);
  });

  test('a result that Terraform would refuse is not written', async () => {
    const root = localRoot([widgets([{}, {}])]);
    const editText = (text) => text.replace('"index_key": 0', '"index_key": 1');
    await expect(edit({ ...root, address: 'acme_widget.w[0]', editText })).rejects.toThrow('core/duplicate-instance');
    await expect(edit({ ...root, address: 'acme_widget.w', editText })).rejects.toThrow('takes one instance');
    expect(root.read()).toBe(root.original);
  });
});

test('with --replay the provider judges the result first', async () => {
  const root = localRoot([widget('a', { behaviour: 'needs-zone', zone: null })]);
  const args = ['edit', address, '--state', root.target, '--yes', ...acmeProviders().flags()];
  const refused = await tfdoctor([...args, '--set', 'size=1']);
  expect([refused.code, refused.stderr, root.read()]).toEqual([
    1,
    expect.stringContaining('replay/panic'),
    root.original,
  ]);
  expect((await tfdoctor([...args, '--set', 'zone="a"'])).code).toBe(0);
  expect(root.instance().attributes.zone).toBe('a');
});

test('a remote state is edited, and its backup is exact', async () => {
  const backend = await httpBackend();
  try {
    const before = stateText([widget('a', { n: 0 })]);
    backend.states.set('/app', before);
    const target = folder({ 'main.tf': `terraform {\nbackend "http" {\n${backend.settings('app')}\n}\n}\n` });
    const { backup } = await edit({ target, address, changes: [{ set: 'n', json: '1' }], env: { HOME: folder() } });
    expect(backend.states.get('/app')).toBe(stateText([widget('a', { n: 1 })], { serial: 8 }));
    expect(readFileSync(backup, 'utf8')).toBe(before);
  } finally {
    backend.stop();
  }
});

test('a misspelled attribute is refused with --replay, and is said to be unchecked without it', async () => {
  const root = localRoot([
    resourceOf('acme/acme', address, [{ schema_version: 1, attributes: { id: 'a', leftover: 1 } }]),
  ]);
  const args = ['edit', address, '--state', root.target, '--set', 'szie=1'];
  const { stderr } = await tfdoctor([...args, '--yes', ...acmeProviders().flags()]);
  expect([stderr, root.read()]).toEqual([expect.stringContaining('acme_widget has no szie.'), root.original]);
  expect((await tfdoctor([...args, '--dry-run'])).stdout).toContain('No provider has checked');
});

test('an unknown attribute is found inside blocks, and the keys of a map are not taken for attributes', () => {
  const members = new Map([['port', {}]]);
  const schema = {
    version: 0,
    members: new Map(Object.entries({ tags: {}, rule: { nesting: 'list', members }, by: { nesting: 'map', members } })),
  };
  const attributes = { tags: { any: 1 }, rule: [{ port: 1 }, { prot: 1 }], by: { [CANARY]: { pot: 1 } } };
  const state = parseState(Buffer.from(stateText([resourceOf('acme/acme', address, [{ attributes }])])), '');
  const [instance] = state.resources[0].instances;
  expect(unknownAttributes(instance, schema)).toEqual(['rule.prot', 'by.pot']);
  expect(unknownAttributes(instance, { ...schema, version: 1 })).toEqual([]);
});

test.each(['latin1', 'utf16le'])('a secret in %s, with no mark to say so, is refused and not garbled', async (form) => {
  const root = localRoot([widget('a')]);
  const file = join(folder({ secret: Buffer.from(form === 'latin1' ? 'café' : 'cafe', form) }), 'secret');
  await expect(change(root, { set: 'token', file })).rejects.toThrow('is not text in UTF-8');
  expect(root.read()).toBe(root.original);
});

test('a wrong key is answered with the keys that there are', async () => {
  const root = localRoot([widgets([{}, {}])]);
  const refused = edit({ ...root, address: 'acme_widget.w["0"]', changes: [{ set: 'n', json: '1' }] });
  await expect(refused).rejects.toThrow('It holds acme_widget.w[0] and acme_widget.w[1].');
});

test('--find-release is not an option of edit', async () => {
  const { stderr } = await tfdoctor(['edit', address, '--set', 'n=1', '--dry-run', '--find-release']);
  expect(stderr).toContain("unknown option '--find-release'");
});
