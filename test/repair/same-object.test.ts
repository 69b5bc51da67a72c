// What `restore --address` and a rollback bring back must be the right object, with its secrets still marked.
import { expect, test } from 'vitest';
import { fix, restore } from '../../src/index';
import { driftBetween } from '../../src/repair/drift';
import { parseState } from '../../src/state/parse';
import { resourceOf, stateText } from '../support/states';
import { localRoot, mark } from '../support/widgets';

const rootWith = (now, then) => localRoot(now, { 'terraform.tfstate.backup': stateText(then, { serial: 5 }) });
const single = (address, id, fields = {}) => resourceOf('acme/acme', address, [{ attributes: { id }, ...fields }]);
const counted = (...ids) =>
  resourceOf(
    'acme/acme',
    'acme_widget.w',
    ids.map((id, index_key) => ({ index_key, attributes: { id } })),
  );

test.each([
  ['moved to a lower index', [counted('y')], [counted('x', 'y')], 'acme_widget.w[1]'],
  ['imported under a newer type', [single('acme_map_v1.a', 'x')], [single('acme_map.a', 'x')], 'acme_map.a'],
])('an object that was %s is not brought back unasked', async (_, now, then, address) => {
  const root = rootWith(now, then);
  await expect(restore({ target: root.target, address, backup: `${root.file}.backup` })).rejects.toThrow('same id');
  expect(root.read()).toBe(root.original);
});

test('two instances that always shared an id are no sign of a move', async () => {
  const root = rootWith([counted('x')], [counted('x', 'x')]);
  await restore({ target: root.target, address: 'acme_widget.w[1]' });
  expect(root.resources()).toEqual([counted('x', 'x')]);
});

test.each([
  ['renamed', { key: 'k' }, { renamed: 'k' }, mark('renamed'), mark('key')],
  [
    'moved out of a list',
    { login: [{ key: 'k' }] },
    { login: { key: 'k' } },
    [...mark('login'), ...mark('key')],
    [...mark('login', 0), ...mark('key')],
  ],
])('a rollback still marks a secret that the newer schema %s', async (_, then, now, currentMark, wanted) => {
  const server = (schema_version, attributes, fields = {}) =>
    resourceOf('hashicorp/aws', 'aws_instance.a', [
      { schema_version, attributes: { id: 'i', ...attributes }, ...fields },
    ]);
  const root = rootWith([server(2, now, { sensitive_attributes: [currentMark] })], [server(1, then)]);
  await fix({ targets: [root.target], providers: ['aws@5.100.0'], unsafe: true });
  expect(root.instance()).toMatchObject({ schema_version: 1, sensitive_attributes: [wanted] });
});

test('a secret that changed inside a renamed block forbids a rollback', () => {
  const instances = [{ attributes: { login: [{ password: 'a' }] } }, { attributes: { auth: [{ password: 'b' }] } }];
  const state = parseState(Buffer.from(stateText([resourceOf('a/b', 'aws_thing.a', instances)])), '');
  expect(driftBetween(...state.resources[0].instances).lasting).toEqual(['login']);
});
