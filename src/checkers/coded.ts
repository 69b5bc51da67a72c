import type { Rule } from '../rules/rule';

/** The rules that need code, by provider type. Each is loaded only for a run that meets its provider. */
export const CODED_RULES = new Map<string, () => Promise<{ default: Rule[] }>>([
  ['civo', () => import('./civo')],
  ['kubectl', () => import('./kubectl')],
  ['tanzu-mission-control', () => import('./tanzu-mission-control')],
]);
