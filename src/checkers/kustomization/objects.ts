// Which Kubernetes object a manifest names, and whether an inventory shows it.
import { type ConfigValue, configAt } from '../../evidence/configuration/model';
import type { Inventory } from '../../evidence/evidence';
import { type Json, listAt, parseJson, stringAt, valueAt } from '../../support/json';

export interface ObjectName {
  readonly group: string;
  readonly kind: string;
  /** Empty for a cluster-scoped object. */
  readonly namespace: string;
  readonly name: string;
}

/** Undefined if any part of it is missing or unknown. */
export function nameOf(manifest: ConfigValue | undefined): ObjectName | undefined {
  const [apiVersion, kind] = [configAt(manifest, 'apiVersion'), configAt(manifest, 'kind')];
  const [name, namespace] = [configAt(manifest, 'metadata', 'name'), configAt(manifest, 'metadata', 'namespace') ?? ''];
  if (typeof apiVersion !== 'string' || typeof kind !== 'string') return undefined;
  if (typeof name !== 'string' || typeof namespace !== 'string') return undefined;
  return { group: apiVersion.replace(/\/?[^/]*$/, ''), kind, namespace, name };
}

/** Takes the `manifest` attribute, which is JSON text. */
export const nameIn = (text: Json | undefined): ObjectName | undefined =>
  typeof text === 'string' ? nameOf(parseJson(text)) : undefined;

export const isSameKind = (a: ObjectName, b: ObjectName): boolean => a.group === b.group && a.kind === b.kind;

/** If the name or the namespace changes, the provider plans a replacement and does not look for the object. */
export const isSameName = (a: ObjectName, b: ObjectName): boolean => a.name === b.name && a.namespace === b.namespace;

export type Presence = 'live' | 'gone' | 'unknown';

/** An object counts as gone only if a complete list has other objects of its kind and namespace, and lacks this one. */
export function presenceIn(inventories: readonly Inventory[]): (object: ObjectName) => Presence {
  const scopeOf = ({ group, kind, namespace }: ObjectName): string => `${group}/${kind}/${namespace}`;
  const [live, listed] = [new Set<string>(), new Set<string>()];
  for (const { json = null } of inventories) {
    const isWholeList = Array.isArray(valueAt(json, 'items')) && !stringAt(json, 'metadata', 'continue');
    // The API itself names the kind once, as `GatewayList`, where kubectl names it in each item.
    const shared = { apiVersion: stringAt(json, 'apiVersion'), kind: stringAt(json, 'kind')?.replace(/List$/, '') };
    for (const item of valueAt(json, 'items') === undefined ? [json] : listAt(json, 'items')) {
      const object = nameOf({
        apiVersion: stringAt(item, 'apiVersion') ?? shared.apiVersion ?? null,
        kind: stringAt(item, 'kind') ?? shared.kind ?? null,
        metadata: valueAt(item, 'metadata') ?? null,
      });
      if (!object) continue;
      live.add(`${scopeOf(object)}/${object.name}`);
      if (isWholeList) listed.add(scopeOf(object));
    }
  }
  return (object) =>
    live.has(`${scopeOf(object)}/${object.name}`) ? 'live' : listed.has(scopeOf(object)) ? 'gone' : 'unknown';
}
