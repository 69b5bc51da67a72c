import type { Evidence } from '../evidence/evidence';
import type { FindingDraft, Rule, Visitor } from '../rules/rule';
import type { State } from '../state/model';
import { remember } from '../support/collections';
import { isSameProvider, type Provider } from '../terraform/provider-address';
import type { Version } from '../terraform/version';

/** A rule as it applies to one provider at one version. */
export interface BoundRule {
  readonly rule: Rule;
  readonly provider: Provider | undefined;
  readonly version: Version | undefined;
}

export interface BoundDraft {
  readonly bound: BoundRule;
  readonly draft: FindingDraft;
}

interface Listeners {
  readonly provider: Provider | undefined;
  readonly mode: string;
  readonly resource: Required<Visitor>['resource'][];
  readonly instance: Required<Visitor>['instance'][];
  readonly all: Visitor[];
}

export function runRules(
  rules: readonly BoundRule[],
  state: State,
  evidence: Evidence,
  versionOf: (provider: Provider) => Version | undefined,
): BoundDraft[] {
  const drafts: BoundDraft[] = [];
  const running = rules.map((bound) => {
    const report = (draft: FindingDraft): void => void drafts.push({ bound, draft });
    const { provider, version } = bound;
    return { ...bound, visitor: bound.rule.create({ state, evidence, provider, version, versionOf, report }) };
  });

  const byType = new Map<string, Listeners[]>();
  const listenersFor = (provider: Provider | undefined, mode: string, type: string): Listeners => {
    const known = remember(byType, type, noListeners);
    for (const listeners of known) if (listeners.provider === provider && listeners.mode === mode) return listeners;
    const listeners = listenersAmong(running, provider, mode, type);
    known.push(listeners);
    return listeners;
  };

  for (const resource of state.resources) {
    const listeners = listenersFor(resource.provider, resource.mode, resource.type);
    for (const visit of listeners.resource) visit(resource);
    for (const instance of resource.instances) for (const visit of listeners.instance) visit(instance);
  }
  for (const change of evidence.plan ?? []) {
    for (const visitor of listenersFor(change.provider, 'managed', change.type).all) visitor.change?.(change);
  }
  for (const resource of evidence.configuration?.resources ?? []) {
    for (const visitor of listenersFor(resource.provider, 'managed', resource.type).all) visitor.configured?.(resource);
  }
  for (const { visitor } of running) visitor.end?.();
  return drafts;
}

const noListeners = (): Listeners[] => [];

function listenersAmong(
  running: readonly (BoundRule & { readonly visitor: Visitor })[],
  provider: Provider | undefined,
  mode: string,
  type: string,
): Listeners {
  const all = running.filter((entry) => concerns(entry, provider, mode, type)).map(({ visitor }) => visitor);
  const resource = all.flatMap((visitor) => visitor.resource ?? []);
  return { provider, mode, all, resource, instance: all.flatMap((visitor) => visitor.instance ?? []) };
}

function concerns({ rule, provider }: BoundRule, owner: Provider | undefined, mode: string, type: string): boolean {
  if (!provider) return true;
  if (!owner || !isSameProvider(provider, owner)) return false;
  return mode === (rule.mode ?? 'managed') && (rule.types?.includes(type) ?? true);
}
