import type { Inventory } from '../../evidence/evidence';
import { contains } from '../../rules/ranges';
import type { FindingDraft, Patch, Rule } from '../../rules/rule';
import type { Instance } from '../../state/model';
import { isObject, type Json, listAt, stringAt } from '../../support/json';
import { shellWord } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';

const ADOPTS = { introduced: '1.0.17', fixed: '1.0.38' };

const EVIDENCE: Rule['evidence'] = {
  basis: 'source',
  note:
    'From 1.0.17 refresh falls back on the first live pool. From 1.0.38 it returns an error instead, and still does ' +
    'in 1.2.6. No provider binary was run.',
  links: [
    'https://github.com/civo/terraform-provider-civo/commit/f8448f1c05a48389a37bd0f400462744f28fe1fb',
    'https://github.com/civo/terraform-provider-civo/commit/9e80d53d04618da36f2f6e207a7c0aabc21e528a',
  ],
};

const forget = (subject: Instance, risk: string): FindingDraft => {
  const patch: Patch = {
    safety: 'unsafe',
    summary: 'remove the instance from the state',
    risk,
    edits: [{ op: 'drop' }],
  };
  return {
    subject,
    path: ['id'],
    snippet: `${programOf(subject.provider?.host)} state rm ${shellWord(subject.address)}`,
    patch,
  };
};

export const staleNodePool: Rule = {
  id: 'civo/stale-node-pool',
  title: 'A node pool in the state no longer exists',
  kind: 'provider',
  providers: ['civo/civo'],
  types: ['civo_kubernetes_node_pool'],
  versions: [{ introduced: ADOPTS.introduced }],
  effect: 'error',
  phase: 'refresh',
  message: 'The pool was deleted outside Terraform, and every refresh fails until it leaves the state.',
  advice: 'Remove the instance from the state. If the configuration still declares it, the next apply creates it.',
  signatures: [
    ['[ERR] failed to find the kubernetes cluster pool'],
    ['index out of range [0] with length 0', 'civo.resourceKubernetesClusterNodePoolRead'],
  ],
  evidence: EVIDENCE,
  create: ({ evidence, version, report }) => ({
    instance(subject) {
      const live = livePoolIds(subject.attribute('cluster_id'), evidence.inventories);
      if (!live || live.includes(subject.attribute('id') as string)) return;
      const draft = forget(subject, 'If the inventory is old and the pool exists, Terraform stops managing it.');
      if (!version || !contains(ADOPTS, version)) return report(draft);
      report(
        live.length === 0
          ? {
              ...draft,
              effect: 'panic',
              message: 'The cluster has no pools left, and refresh takes the first of them.',
            }
          : {
              ...draft,
              effect: 'loss',
              message:
                "The pool is gone. Refresh gives the instance the first live pool's id, which a destroy then hits.",
            },
      );
    },
  }),
};

/** Undefined if no inventory describes the cluster. A pool with no nodes appears only in `required_pools`. */
function livePoolIds(
  clusterId: Json | undefined,
  inventories: readonly Inventory[],
): (string | undefined)[] | undefined {
  const clusters = inventories
    .flatMap(({ json = null }) => [json, ...listAt(json), ...listAt(json, 'items')])
    .filter((cluster) => isObject(cluster) && typeof clusterId === 'string' && cluster.id === clusterId)
    // The output of `civo kubernetes ls` has the id too, but only a count for `pools`.
    .filter((cluster) => isObject(cluster) && (Array.isArray(cluster.pools) || cluster.pools == null))
    .filter(
      (cluster) => isObject(cluster) && ['pools', 'required_pools', 'kubernetes_version'].some((key) => key in cluster),
    );
  if (clusters.length === 0) return undefined;
  const pools = clusters.flatMap((cluster) => [...listAt(cluster, 'pools'), ...listAt(cluster, 'required_pools')]);
  return pools.map((pool) => stringAt(pool, 'id'));
}

export const adoptedNodePool: Rule = {
  id: 'civo/adopted-node-pool',
  title: "A node pool instance points at its cluster's own pool",
  kind: 'provider',
  providers: ['civo/civo'],
  types: ['civo_kubernetes_cluster', 'civo_kubernetes_node_pool'],
  // The wrong id stays in the state whichever version comes next.
  versions: [{ introduced: ADOPTS.introduced }],
  effect: 'loss',
  message:
    "Its own pool was deleted, and a refresh gave it the default pool's id. An update or destroy would now act on the default pool.",
  advice: 'Remove the instance from the state before any apply.',
  evidence: EVIDENCE,
  create({ report }) {
    const ownPools = new Map<Json | undefined, string | undefined>();
    const pools: Instance[] = [];
    return {
      instance(instance) {
        if (instance.resource.type === 'civo_kubernetes_node_pool') pools.push(instance);
        else ownPools.set(instance.attribute('id'), stringAt(instance.attribute('pools'), 0, 'label'));
      },
      end() {
        for (const pool of pools) {
          const { id, label, cluster_id } = pool.attributes();
          if (!id || !label || id === label || ownPools.get(cluster_id) !== id) continue;
          report(forget(pool, 'If the instance was pointed at that pool on purpose, it must be imported again.'));
        }
      },
    };
  },
};
