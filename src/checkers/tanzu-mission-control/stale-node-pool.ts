import type { FindingDraft, Rule } from '../../rules/rule';
import type { Instance } from '../../state/model';
import { listAt, stringAt } from '../../support/json';
import { listOf } from '../../support/words';
import { type LivePools, livePoolsOf } from './live-pools';

const path = ['spec', 0, 'topology', 0, 'nodepool'];

const HOW_TO_LIST =
  'To find out, save GET /v1alpha1/managementclusters/M/provisioners/P/tanzukubernetesclusters/C/nodepools, or a file ' +
  'with the line "cluster: NAME" and then one live pool a line, and pass it with --inventory.';

export const staleNodePool: Rule = {
  id: 'tanzu-mission-control/stale-node-pool',
  title: 'A node pool in the state no longer exists',
  kind: 'provider',
  providers: ['vmware/tanzu-mission-control'],
  types: ['tanzu-mission-control_tanzu_kubernetes_cluster'],
  versions: [{ introduced: '1.4.0' }],
  effect: 'panic',
  message:
    'A refresh looks up each pool with overrides by its position in the live list of pools. That list is now too short.',
  advice:
    'Remove the missing pools from the state. If the configuration still declares one, the next apply creates it.',
  signatures: [['index out of range', 'removeUnspecifiedNodePoolsOverrides']],
  evidence: {
    basis: 'source',
    note: 'Present since the resource was added in 1.4.0, and still in 1.4.10. No provider binary was run.',
    links: ['https://github.com/vmware/terraform-provider-tanzu-mission-control/issues/413'],
  },
  create({ evidence, report }) {
    const clusters: { subject: Instance; id: string }[] = [];
    return {
      instance: (subject) => void clusters.push({ subject, id: String(subject.attribute('id')) }),
      end() {
        const ids = clusters.map(({ id }) => id);
        for (const { subject, id } of clusters) {
          const draft = judge(subject, livePoolsOf(id, evidence.inventories, ids), clusters.length);
          if (draft) report({ subject, path, ...draft });
        }
      },
    };
  },
};

function judge(cluster: Instance, live: LivePools, clusterCount: number): FindingDraft | undefined {
  const pools = listAt(cluster.attributes(), ...path).map((pool, index) => ({
    index,
    name: stringAt(pool, 'name') ?? '',
    label: (cluster.isSensitive([...path, index, 'name']) ? undefined : stringAt(pool, 'name')) ?? `number ${index}`,
    hasOverrides: Boolean(stringAt(pool, 'spec', 0, 'overrides')),
  }));
  if (live.kind !== 'listed')
    return pools.some((pool) => pool.hasOverrides) ? exposure(live.kind, clusterCount) : undefined;

  const missing = pools.filter(({ name }) => !live.names.includes(name));
  if (missing.length === 0) return undefined;
  const detail = `missing: ${listOf(missing.map(({ label }) => label))}`;
  if (!pools.some(({ index, hasOverrides }) => hasOverrides && index >= live.names.length)) {
    const message = 'No pool with overrides lies beyond the end of the live list, so refresh drops the missing ones.';
    return { certainty: 'possible', detail, message, advice: 'Run `terraform apply -refresh-only`.' };
  }
  // What the provider does with an empty list is not known.
  if (missing.length === pools.length) return { detail: `${detail}; no patch: it would empty the list` };
  return {
    detail,
    patch: {
      safety: 'unsafe',
      summary: 'remove the missing node pools',
      risk: 'If the inventory is old and a pool exists after all, no refresh will adopt it again.',
      edits: missing
        .toReversed()
        .map(({ index, label }) => ({ op: 'remove', path: ['attributes', ...path, index], label })),
    },
  };
}

function exposure(kind: 'empty' | 'partial' | 'none', clusterCount: number): FindingDraft {
  const why = {
    none: 'No inventory lists the pools of this cluster.',
    partial: "The inventory holds only part of this cluster's pools, so it proves nothing.",
    empty: 'An inventory lists no pools at all. It cannot be tied to a cluster, so nothing is removed.',
  }[kind];
  return {
    certainty: kind === 'empty' && clusterCount === 1 ? 'likely' : 'possible',
    message: `Pools with overrides make refresh panic once a pool is deleted outside Terraform. ${why}`,
    advice: HOW_TO_LIST,
  };
}
