import type { Rule } from '../rules/rule';

/** The rules that are written in TypeScript, by provider type. They are loaded on first use. */
export const CODED_RULES = new Map<string, () => Promise<{ default: Rule[] }>>([
  ['civo', () => import('./civo')],
  ['kubectl', () => import('./kubectl')],
  ['kubernetes', () => import('./kubernetes')],
  ['kubernetes-alpha', () => import('./kubernetes')],
  ['kustomization', () => import('./kustomization')],
  ['tanzu-mission-control', () => import('./tanzu-mission-control')],
]);

const fromTable = (source: string, editions?: string[]) => async () => ({
  default: (await import('./schemas')).schemaRules(source, editions),
});
const google = fromTable('hashicorp/google', ['hashicorp/google-beta']);

/** The rules that are made from a table of the provider's resource types. These are loaded on first use too. */
export const TABLE_RULES = new Map([
  ['aws', fromTable('hashicorp/aws')],
  ['azurerm', fromTable('hashicorp/azurerm')],
  ['cloudflare', fromTable('cloudflare/cloudflare')],
  ['google', google],
  ['google-beta', google],
  ['helm', fromTable('hashicorp/helm')],
  ['kubernetes', fromTable('hashicorp/kubernetes')],
  ['random', fromTable('hashicorp/random')],
  ['tls', fromTable('hashicorp/tls')],
  ['vault', fromTable('hashicorp/vault')],
]);
