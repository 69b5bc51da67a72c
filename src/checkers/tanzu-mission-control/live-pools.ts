import type { Inventory } from '../../evidence/evidence';
import { unique } from '../../support/collections';
import { isObject, listAt, stringAt, valueAt } from '../../support/json';

export type LivePools =
  | { readonly kind: 'listed'; readonly names: readonly string[] }
  /** An empty list names no cluster, so it may or may not be about this one. */
  | { readonly kind: 'empty' | 'partial' | 'none' };

/** `clusterIds` are the ids of all the clusters in the state, each as `management/provisioner/name`. */
export function livePoolsOf(id: string, inventories: readonly Inventory[], clusterIds: readonly string[]): LivePools {
  const found = inventories.map((inventory) => fromInventory(id, inventory, clusterIds));
  const names = unique(found.flatMap((pools) => (pools.kind === 'listed' ? pools.names : [])));
  if (found.some(({ kind }) => kind === 'partial')) return { kind: 'partial' };
  if (names.length > 0) return { kind: 'listed', names };
  return { kind: found.some(({ kind }) => kind === 'empty') ? 'empty' : 'none' };
}

function fromInventory(id: string, { json, list }: Inventory, clusterIds: readonly string[]): LivePools {
  if (list) {
    const meant = unique(clusterIds.filter((other) => other === list.cluster || other.endsWith(`/${list.cluster}`)));
    if (meant.length !== 1 || meant[0] !== id) return { kind: 'none' };
    return list.names.length > 0 ? { kind: 'listed', names: list.names } : { kind: 'empty' };
  }
  if (!isObject(json) || !('nodepools' in json || 'totalCount' in json)) return { kind: 'none' };
  const pools = listAt(json, 'nodepools');
  const total = Number(valueAt(json, 'totalCount') ?? pools.length);
  if (pools.length === 0) return { kind: total === 0 ? 'empty' : 'none' };
  const names = pools.flatMap((pool) => {
    const part = (name: string): string | undefined => stringAt(pool, 'fullName', name);
    const cluster = ['managementClusterName', 'provisionerName', 'tanzuKubernetesClusterName'].map(part).join('/');
    return cluster === id ? [part('name') ?? ''] : [];
  });
  if (names.length === 0) return { kind: 'none' };
  return total === pools.length && !names.includes('') ? { kind: 'listed', names } : { kind: 'partial' };
}
