import { expect, test } from 'vitest';
import { examine, resource } from './examine';

const SOURCE = 'vmware/tanzu-mission-control';
const LARGE = '{"vmClass":"large"}';
const POOLS = { web: LARGE, batch: LARGE, gpu: LARGE };

/** `pools` maps each pool's name to its overrides. */
function cluster(pools, { id = 'mgmt/team/harbor', name = 'harbor', ...fields } = {}) {
  const nodepool = Object.entries(pools).map(([pool, overrides]) => ({ name: pool, spec: [{ overrides }] }));
  const attributes = { id, spec: [{ topology: [{ nodepool }] }] };
  return resource(SOURCE, `tanzu-mission-control_tanzu_kubernetes_cluster.${name}`, attributes, fields);
}

function listing(names, { clusterName = 'harbor', total = names.length } = {}) {
  const owner = { managementClusterName: 'mgmt', provisionerName: 'team', tanzuKubernetesClusterName: clusterName };
  return { nodepools: names.map((name) => ({ fullName: { ...owner, name } })), totalCount: String(total) };
}

const judge = (resources, ...inventories) => examine(resources, { provider: `${SOURCE}@1.4.5`, inventories });

test.each([
  ['the API listing', listing(['gpu', 'batch'])],
  ['a list of names', 'cluster: harbor\ngpu\nbatch\n'],
  ['a list under the full id, with comments', '# today\r\ncluster: mgmt/team/harbor\r\n- gpu\r\n- "batch" # new\r\n'],
])('with %s the missing pool goes by name, and the order stays', async (_, inventory) => {
  const { findings, repaired } = await judge([cluster(POOLS)], inventory);
  expect(findings).toMatchObject([{ severity: 'error', detail: 'missing: web', fix: { safety: 'unsafe' } }]);
  expect(repaired).toEqual([cluster({ batch: LARGE, gpu: LARGE })]);
});

test('several missing pools go in one patch', async () => {
  expect((await judge([cluster(POOLS)], listing(['batch']))).repaired).toEqual([cluster({ batch: LARGE })]);
});

test('an empty object counts as overrides', async () => {
  const { findings } = await judge([cluster({ web: '', batch: '{}' })], listing(['web']));
  expect(findings).toMatchObject([{ severity: 'error' }]);
});

test.each([
  ['no overrides lie past the end of the live list', { web: LARGE, batch: '' }, ['batch']],
  ['an unmanaged pool fills the gap', POOLS, ['web', 'batch', 'extra']],
])('a missing pool is only a note when %s', async (_, pools, live) => {
  expect((await judge([cluster(pools)], listing(live))).findings).toMatchObject([{ severity: 'info', fix: null }]);
});

test.each([
  ['an empty listing', listing([]), 'warning'],
  ['an empty list of names', 'cluster: harbor\n', 'warning'],
  ['one page of a longer listing', listing(['web'], { total: 3 }), 'info'],
  ["another cluster's listing", listing(['web'], { clusterName: 'dock' }), 'info'],
  ["another cluster's list of names", 'cluster: dock\nweb\n', 'info'],
  ['a listing of none of the stored pools', listing(['other']), 'error'],
])('%s removes nothing', async (_, inventory, severity) => {
  const { findings, repaired } = await judge([cluster(POOLS)], inventory);
  expect(findings).toMatchObject([{ severity, fix: null }]);
  expect(repaired).toBeUndefined();
});

test('a short name that fits two clusters is used for neither', async () => {
  const clusters = [cluster(POOLS), cluster(POOLS, { id: 'mgmt/other/harbor', name: 'twin' })];
  const { findings, repaired } = await judge(clusters, 'cluster: harbor\nweb\n');
  expect(findings.map(({ severity }) => severity)).toEqual(['info', 'info']);
  expect(repaired).toBeUndefined();
});

test('each cluster is judged by its own inventory', async () => {
  const dock = cluster(POOLS, { id: 'mgmt/team/dock', name: 'dock' });
  const complete = listing(Object.keys(POOLS), { clusterName: 'dock' });
  const { repaired } = await judge([dock, cluster(POOLS)], complete, listing(['web']));
  expect(repaired).toEqual([dock, cluster({ web: LARGE })]);
});

test('pools that are all live, in any order, are no finding', async () => {
  expect((await judge([cluster(POOLS)], listing(['gpu', 'web', 'batch']))).findings).toEqual([]);
});

test('without an inventory, only overrides bring a note, which says how to get one', async () => {
  const { findings } = await judge([cluster(POOLS)]);
  expect(findings).toMatchObject([{ severity: 'info', advice: expect.stringContaining('--inventory') }]);
  expect((await judge([cluster({ web: '' })])).findings).toEqual([]);
});

test('a pool name under a sensitive path is not shown', async () => {
  const hidden = cluster(POOLS, { sensitive_attributes: [[{ type: 'get_attr', value: 'spec' }]] });
  expect((await judge([hidden], listing(['web', 'gpu']))).findings).toMatchObject([{ detail: 'missing: number 1' }]);
});
