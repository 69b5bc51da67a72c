import type { Evidence } from '../evidence/evidence';
import type { FindingDraft, Rule, Visitor } from '../rules/rule';
import type { Resource, ResourceKind, State } from '../state/model';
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

  const visitorsOf = (provider: Provider | undefined, mode: string, type: string): Visitor[] =>
    running.filter((entry) => concerns(entry, provider, mode, type)).map(({ visitor }) => visitor);
  const known = new Map<string, Visitor[]>();
  const visitorsOfManaged = ({ provider, type }: { provider?: Provider; type: string }): Visitor[] =>
    remember(known, `${provider?.address} ${type}`, () => visitorsOf(provider, 'managed', type));

  const listeners = state.kinds.map((kind): [ResourceKind, Listeners] => {
    const all = visitorsOf(kind.provider, kind.mode, kind.type).filter((visitor) => visitor.concerns?.(kind) ?? true);
    const resource = all.flatMap((visitor) => visitor.resource ?? []);
    return [kind, { resource, instance: all.flatMap((visitor) => visitor.instance ?? []) }];
  });
  visitStored(state.resources, new Map(listeners));
  for (const change of evidence.plan ?? []) for (const visitor of visitorsOfManaged(change)) visitor.change?.(change);
  for (const resource of evidence.configuration?.resources ?? []) {
    for (const visitor of visitorsOfManaged(resource)) visitor.configured?.(resource);
  }
  for (const { visitor } of running) visitor.end?.();
  return drafts;
}

function visitStored(resources: readonly Resource[], byKind: ReadonlyMap<ResourceKind, Listeners>): void {
  for (const resource of resources) {
    const listeners = byKind.get(resource.kind) as Listeners;
    for (const visit of listeners.resource) visit(resource);
    for (const instance of resource.instances) for (const visit of listeners.instance) visit(instance);
  }
}

function concerns({ rule, provider }: BoundRule, owner: Provider | undefined, mode: string, type: string): boolean {
  if (!provider) return true;
  if (!owner || !isSameProvider(provider, owner)) return false;
  return mode === (rule.mode ?? 'managed') && (rule.types?.includes(type) ?? true);
}
