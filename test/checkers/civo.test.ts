import { describe, expect, test } from 'vitest';
import { change, examine, resource } from './examine';

const CLUSTER = 'civo_kubernetes_cluster.main';
const BASE = { label: 'base', node_count: 2, size: 'medium' };
const STORED = { id: 'c1', network_id: 'n1', firewall_id: 'f1', kubernetes_version: '1.22', pools: [BASE] };

const cluster = resource('civo/civo', CLUSTER, STORED);
const pool = (attributes = {}) =>
  resource('civo/civo', 'civo_kubernetes_node_pool.batch', {
    id: 'batch',
    label: 'batch',
    cluster_id: 'c1',
    ...attributes,
  });

describe('the inline pool', () => {
  const scaled = { pools: [{ ...BASE, node_count: 3 }] };
  async function severities(after, { actions = ['update'], version = '1.0.18', unknown = {} } = {}) {
    const details = { actions, before: STORED, after: { ...STORED, ...after }, after_unknown: unknown };
    const changes = [change('civo/civo', CLUSTER, details)];
    return (await examine([cluster], { provider: `civo/civo@${version}`, changes })).findings.map((f) => f.severity);
  }

  test.each([
    ['scaling', scaled, ['error']],
    ['relabelling', { pools: [{ ...BASE, label: 'main' }] }, ['error']],
    ['scaling with new tags', { ...scaled, tags: 'eu' }, ['error']],
    ['new tags alone', { tags: 'eu' }, []],
    ['resizing, which is refused first', { pools: [{ ...BASE, size: 'large' }] }, []],
    ['scaling with a new network', { ...scaled, network_id: 'n2' }, []],
    ['scaling with a new firewall', { ...scaled, firewall_id: 'f2' }, []],
    ['scaling with a new Kubernetes version', { ...scaled, kubernetes_version: '1.23' }, []],
  ])('%s', async (_, after, expected) => {
    expect(await severities(after)).toEqual(expected);
  });

  test('a value known only after apply is not taken for a change', async () => {
    expect(await severities({ ...scaled, firewall_id: undefined }, { unknown: { firewall_id: true } })).toEqual([
      'error',
    ]);
  });

  test('a replacement does not go through the update', async () => {
    expect(await severities(scaled, { actions: ['delete', 'create'] })).toEqual([]);
  });

  test.each([
    ['1.0.16', ['info']],
    ['1.0.17', ['error']],
    ['1.0.29', ['error']],
    ['1.0.30', []],
  ])('scaling at %s', async (version, expected) => {
    expect(await severities(scaled, { version })).toEqual(expected);
  });

  test('without a plan there is a note that asks for one', async () => {
    const { findings } = await examine([cluster], { provider: 'civo/civo@1.0.18' });
    expect(findings).toMatchObject([{ severity: 'info', fix: null, advice: expect.stringContaining('--plan') }]);
  });
});

describe('a deleted node pool', () => {
  const live = { id: 'c1', kubernetes_version: '1.22', pools: [{ id: 'base' }] };
  const judge = (inventory, version = '1.0.38') =>
    examine([cluster, pool()], { provider: `civo/civo@${version}`, inventories: [inventory] });

  test.each([
    ['one cluster', live],
    ['a list of clusters', [live]],
    ["the API's page", { page: 1, items: [{ id: 'c2', pools: [{ id: 'batch' }] }, live] }],
  ])('is dropped, given %s', async (_, inventory) => {
    const { findings, repaired } = await judge(inventory);
    expect(findings).toMatchObject([{ rule: 'civo/stale-node-pool', severity: 'error', fix: { safety: 'unsafe' } }]);
    expect(repaired).toEqual([cluster]);
  });

  test.each([
    ['1.0.37', live, 'warning', 'lose track'],
    ['1.0.37', { id: 'c1', kubernetes_version: '1.22' }, 'error', 'will panic'],
    ['1.2.6', live, 'error', 'will fail'],
  ])('at %s with %j', async (version, inventory, severity, outcome) => {
    expect((await judge(inventory, version)).findings).toMatchObject([
      { severity, message: expect.stringContaining(outcome) },
    ]);
  });

  test.each([
    ['it only has no nodes', { ...live, required_pools: [{ id: 'batch', count: 0 }] }],
    ['the inventory is of another cluster', { ...live, id: 'c2' }],
    ['the inventory only counts the pools', [{ id: 'c1', pools: '1' }]],
    ['the inventory only mentions the id', { id: 'c1', name: 'orchard' }],
  ])('is not assumed when %s', async (_, inventory) => {
    expect((await judge(inventory)).findings).toEqual([]);
  });
});

describe('an adopted node pool', () => {
  const judge = (...resources) => examine(resources, { provider: 'civo/civo@1.2.6' });

  test('is dropped, also after an upgrade and wherever its cluster stands', async () => {
    const { findings, repaired } = await judge(pool({ id: 'base' }), cluster);
    expect(findings).toMatchObject([
      { rule: 'civo/adopted-node-pool', severity: 'warning', fix: { safety: 'unsafe' } },
    ]);
    expect(repaired).toEqual([cluster]);
  });

  test.each([
    ['its own label is that id', { id: 'base', label: 'base' }],
    ['it has no label', { id: 'base', label: null }],
    ['it belongs to another cluster', { id: 'base', cluster_id: 'c2' }],
  ])('is not assumed when %s', async (_, attributes) => {
    expect((await judge(cluster, pool(attributes))).findings).toEqual([]);
  });
});
