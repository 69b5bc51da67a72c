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

  const index = { managed: new Map(), data: new Map() } as Record<
    string,
    Map<Provider | undefined, Map<string, Listeners>>
  >;
  const listenersFor = (provider: Provider | undefined, mode: string, type: string): Listeners => {
    const byType = remember(index[mode] as (typeof index)[string], provider, () => new Map<string, Listeners>());
    return remember(byType, type, () => {
      const all = running.filter((entry) => concerns(entry, provider, mode, type)).map(({ visitor }) => visitor);
      return { all, resource: all.flatMap((v) => v.resource ?? []), instance: all.flatMap((v) => v.instance ?? []) };
    });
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

function concerns({ rule, provider }: BoundRule, owner: Provider | undefined, mode: string, type: string): boolean {
  if (!provider) return true;
  if (!owner || !isSameProvider(provider, owner)) return false;
  return mode === (rule.mode ?? 'managed') && (rule.types?.includes(type) ?? true);
}
