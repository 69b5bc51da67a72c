import { expect, test } from 'vitest';
import { check, fix, planFixes } from '../../src/index';
import { driftBetween } from '../../src/repair/drift';
import { parseState } from '../../src/state/parse';
import { acmeProviders } from '../support/acme';
import { httpBackend } from '../support/backends';
import { folder, reportOf } from '../support/cli';
import { CANARY, resourceOf, stateText } from '../support/states';
import { localRoot, mark, widget } from '../support/widgets';

// aws_instance has schema version 1 in aws 5, and 2 in aws 6.
const providers = ['aws@5.100.0'];
const server = (name, schema_version, attributes = {}, fields = {}) =>
  resourceOf('hashicorp/aws', `aws_instance.${name}`, [
    { schema_version, attributes: { id: `i-${name}`, ...attributes }, ...fields },
  ]);
const rootWith = (now, then, more) =>
  localRoot(now, { 'terraform.tfstate.backup': stateText(then, { serial: 5, ...more }) });

test('the rules alone lead to a rollback, which keeps what was made since and names what has no earlier copy', async () => {
  const since = { status: 'tainted', dependencies: ['acme_widget.new'] };
  const root = rootWith(
    [server('a', 2, { region: 'eu', tags: { a: CANARY } }, since), server('b', 2), widget('new')],
    [server('a', 1, { tags: {} }), server('gone', 1)],
  );
  const safe = await fix({ targets: [root.target], providers });
  expect(root.read()).toBe(root.original);
  const [a, b] = safe.targets[0].findings.filter(({ rule }) => rule === 'aws/newer-schema');
  expect(a.fix).toMatchObject({
    safety: 'unsafe',
    risk: expect.stringMatching(/older values in tags. It loses region/),
  });
  expect([b.fix, b.detail]).toEqual([null, expect.stringContaining('no earlier copy')]);
  expect(JSON.stringify(safe)).not.toContain(CANARY);
  await fix({ targets: [root.target], providers, unsafe: true });
  expect(root.resources()).toEqual([server('a', 1, { tags: {} }, since), server('b', 2), widget('new')]);
});

test.each([
  ['another id', [server('a', 1, { id: 'i-old', n: 1 })], {}, 'no earlier copy'],
  ['another lineage', [server('a', 1, { n: 1 })], { lineage: 'another' }, 'no earlier copy'],
  ['a lasting difference', [server('a', 1, { n: 2 })], {}, 'differs in n'],
])('there is none from %s', async (_, then, more, reason) => {
  const root = rootWith([server('a', 2, { n: 1 })], then, more);
  const { targets } = await fix({ targets: [root.target], providers, unsafe: true });
  expect([targets[0].findings[0].detail, root.read()]).toEqual([expect.stringContaining(reason), root.original]);
});

test('an instance that was moved since is found by its id, and keeps its sensitive paths', async () => {
  const marks = { sensitive_attributes: [mark('key'), mark('added')] };
  const root = rootWith([server('b', 2, { id: 'i-a', key: 'k', added: 'x' }, marks)], [server('a', 1, { key: 'k' })]);
  await fix({ targets: [root.target], providers, unsafe: true });
  expect(root.resources()).toEqual([server('b', 1, { id: 'i-a', key: 'k' }, { sensitive_attributes: [mark('key')] })]);
});

test('replay passes over an earlier copy that the provider cannot read', async () => {
  const version = (schema_version, serial, more) => stateText([widget('a', more, { schema_version })], { serial });
  const root = localRoot(version(2, 9), {
    'terraform.tfstate.backup': version(1, 8, { behaviour: 'needs-zone' }),
    'terraform.tfstate.1700000000.backup': version(1, 7, { size: 1 }),
    'terraform.tfstate.1600000000.backup': version(1, 6, { size: 2 }),
  });
  const { code } = await reportOf(['fix', root.target, '--yes', '--unsafe', ...acmeProviders().flags()]);
  expect([code, root.read()]).toEqual([0, expect.stringContaining('"size": 1')]);
});

test("the backend's history is read only when there is such a finding", async () => {
  const backend = await httpBackend();
  try {
    const path = 'api/v4/projects/1/terraform/state/app';
    const asked = [];
    backend.hooks.onRequest = (_, url) => void asked.push(url);
    backend.states.set(`/${path}/versions/6`, stateText([server('a', 1)], { serial: 6 }));
    backend.states.set(`/${path}`, stateText([server('a', 2)]));
    const targets = [folder({ 'main.tf': `terraform {\nbackend "http" {\n${backend.settings(path)}\n}\n}\n` })];
    const options = { targets, unsafe: true, env: { HOME: folder() } };
    (await planFixes({ ...options, providers: ['aws@6.0.0'] })).discard();
    expect(asked.filter((url) => url.includes('versions'))).toEqual([]);
    await fix({ ...options, providers });
    expect(backend.states.get(`/${path}`)).toBe(stateText([server('a', 1)], { serial: 8 }));
  } finally {
    backend.stop();
  }
});

function lastingDrift(type, then, now, marks = []) {
  const instances = [{ attributes: then }, { attributes: now, sensitive_attributes: marks }];
  const state = parseState(Buffer.from(stateText([resourceOf('a/b', `${type}.a`, instances)])), '');
  return driftBetween(...state.resources[0].instances).lasting;
}

test.each([
  [
    { size: '5', on: null, list: [] },
    { size: 5, on: false, list: null },
  ],
  [{ disk: [{ size: 1, old: 1 }] }, { disk: { size: 1, added: 1 } }],
  [{ disk: [{ size: 1 }] }, { disk: [{ size: 1, added: 1 }] }],
  [{ password: 'a' }, { login: { key: 'a' } }],
  [{ result: 'a' }, { result: 'a', secret_hash: 'b' }],
  [{ tags: { a: '1' } }, { tags: { b: '2' } }],
])('%j may stand in for %j', (then, now) => {
  expect(lastingDrift('aws_thing', then, now)).toEqual([]);
});

test.each([
  ['aws_thing', { result: 'a' }, { result: 'b' }, []],
  ['aws_thing', { result: ['a', 'b'] }, { result: ['b', 'a'] }, []],
  ['aws_thing', { keepers: { a: '1' } }, { keepers: { a: '1', b: '1' } }, []],
  ['aws_thing', { force_destroy: true }, { force_destroy: false }, []],
  ['aws_thing', { password: 'a' }, { login: { key: 'b' } }, []],
  ['aws_thing', { pw: 'a' }, { renamed: 'b' }, [mark('renamed')]],
  ['aws_thing', { tags: { a: '1' } }, { tags: { a: '2' } }, [mark('tags', 'a')]],
  ['random_thing', { description: 'a' }, { description: 'b' }, []],
])('for %s, %j may not stand in for %j', (type, then, now, marks) => {
  expect(lastingDrift(type, then, now, marks)).toEqual(Object.keys(then));
});

test('the steps offer the rollback beside the newer release, and only after the merge of a downgrade', async () => {
  const root = rootWith([server('a', 2)], [server('a', 1)]);
  const options = { targets: [root.target], providers };
  const rollbackIn = ({ targets }) => targets[0].steps.find(({ text }) => text.includes('roll back'));
  const command = expect.stringMatching(
    /^tfdoctor fix \S+ --provider hashicorp\/aws@5.100.0 --only aws\/newer-schema$/,
  );
  for (const report of [await check(options), await fix(options)]) {
    expect(rollbackIn(report)).toMatchObject({
      when: 'before',
      command,
      text: expect.stringContaining('skip the steps'),
    });
  }
  expect(rollbackIn(await check({ ...options, from: ['aws@6.0.0'] })).when).toBe('after');
  expect(rollbackIn(await fix({ targets: [rootWith([server('a', 2)], []).target], providers }))).toBeUndefined();
});
