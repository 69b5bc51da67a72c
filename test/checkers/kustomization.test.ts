import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { check } from '../../src/commands/check';
import { folder } from '../support/cli';

const MISSING = 'fixtures/kustomization/update-of-missing-object';
const CHANGED = 'fixtures/kustomization/kind-changed';

async function severities(state, inventory, options) {
  const inventories = inventory ? [join(folder({ 'live.json': JSON.stringify(inventory) }), 'live.json')] : [];
  const report = await check({ targets: [state], providers: ['kbst/kustomization@0.9.5'], inventories, ...options });
  expect(report.targets[0].error).toBeUndefined();
  return report.targets[0].findings.map(({ severity }) => severity);
}
const item = (kind, namespace, name) => ({ apiVersion: 'v1', kind, metadata: { namespace, name } });
const list = (...items) => ({ apiVersion: 'v1', kind: 'List', items });
const other = item('ConfigMap', 'web', 'other');

test.each([
  ['its kind and namespace', ['warning'], list(other)],
  [
    "the API's own list",
    ['warning'],
    { apiVersion: 'v1', kind: 'ConfigMapList', items: [{ metadata: other.metadata }] },
  ],
  ['the object itself', [], item('ConfigMap', 'web', 'flags')],
  ['another namespace or kind', ['info'], list(item('ConfigMap', 'db', 'other'), item('Secret', 'web', 'other'))],
  ['one page of several', ['info'], { ...list(other), metadata: { continue: 'next' } }],
  ['a single other object', ['info'], other],
  ['nothing', ['info'], list()],
])('a planned update with an inventory of %s gives %j', async (_, expected, inventory) => {
  const options = { plan: `${MISSING}/update.plan.json` };
  expect(await severities(`${MISSING}/broken.tfstate`, inventory, options)).toEqual(expected);
});

test('without a plan, a missing object is only a note', async () => {
  expect(await severities(`${MISSING}/broken.tfstate`, list(other))).toEqual(['info']);
});

test('a change of kind is harmless if the new object exists', async () => {
  expect(await severities(`${CHANGED}/broken.tfstate`)).toEqual(['error']);
  expect(await severities(`${CHANGED}/broken.tfstate`, item('Secret', 'web', 'flags'))).toEqual([]);
});

test('an unknown name is no finding', async () => {
  const root = folder({
    'main.tf': readFileSync(`${CHANGED}/main.tf`, 'utf8').replace('name = "flags"', 'name = var.beta'),
  });
  expect(await severities(`${CHANGED}/broken.tfstate`, undefined, { root })).toEqual([]);
});
