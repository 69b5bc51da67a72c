import type { Catalogue } from '../checkers/catalogue';
import type { ConfigurationFiles } from '../evidence/configuration/model';
import type { Evidence } from '../evidence/evidence';
import { type JudgedVersion, judgedVersion, type ProviderChoice } from '../evidence/provider-versions';
import type { ResourceSchema } from '../provider/schema';
import type { BeforeBump } from '../roots/root';
import { standingOf } from '../rules/ranges';
import type { State } from '../state/model';
import type { Store } from '../store/store';
import { unique } from '../support/collections';
import { BUILT_IN, displayName, isSameProvider, type Provider } from '../terraform/provider-address';
import type { Coverage, NotPlanned, ProviderCoverage } from './report';
import { type BoundRule, runRules } from './run-rules';
import { rangesOf } from './severity';
import { type TracedFinding, traceFindings, withoutPatch } from './traced-finding';
import { withTriggerRisks } from './triggers';

/** Everything that a state is judged with. */
export interface ExaminationContext {
  readonly catalogue: Catalogue;
  /** The root module's directory. */
  readonly root: string;
  /** Absent where a state is examined by itself, as in a rule's test. */
  readonly store?: Store;
  readonly beforeBump?: BeforeBump;
  readonly evidence: Evidence;
  readonly files: ConfigurationFiles;
  readonly choices: readonly ProviderChoice[];
  /** What `--from` says the old versions are. */
  readonly oldChoices?: readonly ProviderChoice[];
}

export interface ProviderInUse {
  readonly provider: Provider;
  readonly judged: JudgedVersion | undefined;
  readonly coverage: ProviderCoverage;
  /** Known once the provider has been replayed. */
  readonly schemaOf?: (type: string) => ResourceSchema | undefined;
}

export interface Examination {
  readonly state: State;
  readonly findings: readonly TracedFinding[];
  /** Every provider that the state, the plan, the lock file or a parsed configuration names. */
  readonly providers: readonly ProviderInUse[];
  /** Why part of what was asked for could not be done. */
  readonly error?: string;
  /** How many instances a forecast or a real plan has planned. Absent if there was neither. */
  readonly planned?: { readonly instances: number; readonly by: NonNullable<Coverage['plannedBy']> };
  /** The instances that a forecast replaces or destroys at the versions judged, with the attributes that force it. */
  readonly replacedOrDestroyed?: ReadonlyMap<string, readonly string[]>;
  readonly notPlanned?: readonly NotPlanned[];
  /** Why the forecast planned nothing at all. It is not yet an `error`, because a patch may cure it. */
  readonly noForecast?: string;
  /** What else was not looked at, each as a clause that follows "is not covered:". */
  readonly gaps?: readonly string[];
  /** What the report should say, beside findings. */
  readonly notices?: readonly string[];
}

export async function diagnose(state: State, context: ExaminationContext): Promise<Examination> {
  const { evidence, files, choices } = context;
  const counts = countInstances(state);
  const named = [...counts.keys(), ...[...(evidence.plan ?? []), ...(evidence.lockFile ?? [])].map((x) => x.provider)];
  let { providers, rules } = await bindRules(named, counts, context);

  const hasUnmetChoice = choices.some((choice) => !named.some(choice.names));
  const isWanted = ({ rule }: BoundRule): boolean => rule.needsConfiguration?.(state, evidence, files) ?? false;
  const configuration = files.exist && (hasUnmetChoice || rules.some(isWanted)) ? await files.load() : undefined;
  if (configuration) {
    const configured = [...configuration.requirements, ...configuration.resources].map(({ provider }) => provider);
    ({ providers, rules } = await bindRules([...named, ...configured], counts, context));
  }

  const versionOf = (provider: Provider) => judgedVersion(provider, choices, evidence)?.version;
  const drafts = runRules(rules, state, { ...evidence, configuration }, versionOf);
  const findings = traceFindings(await withTriggerRisks(drafts, context.root, files, evidence.downloads));
  return { state, findings: isPatchable(state) ? findings : findings.map(withoutPatch), providers };
}

/** With a repeated field or a broken serial, we cannot predict how Terraform would read a patched file. */
export const isPatchable = ({ flaws }: State): boolean =>
  !flaws.some(({ kind, field, owner }) => kind === 'repeated' || (!owner && field === 'serial'));

function countInstances(state: State): Map<Provider, number> {
  const counts = new Map<Provider, number>();
  for (const { provider, instanceCount } of state.kinds)
    if (provider) counts.set(provider, (counts.get(provider) ?? 0) + instanceCount);
  return counts;
}

async function bindRules(
  named: Provider[],
  counts: Map<Provider, number>,
  { catalogue, evidence, choices }: ExaminationContext,
): Promise<{ providers: ProviderInUse[]; rules: BoundRule[] }> {
  const rules: BoundRule[] = catalogue.core.map((rule) => ({
    rule,
    provider: undefined,
    version: evidence.terraformVersion,
  }));
  const providers: ProviderInUse[] = [];
  for (const provider of unique(named)) {
    if (provider.address === BUILT_IN || providers.some((known) => isSameProvider(known.provider, provider))) continue;
    const judged = judgedVersion(provider, choices, evidence);
    const own = (await catalogue.forProvider(provider)).map((rule) => ({ rule, provider, version: judged?.version }));
    rules.push(...own.filter((bound) => standingOf(bound.version, rangesOf(bound) ?? [{}]) !== 'past'));
    const coverage = {
      provider: displayName(provider),
      version: judged?.version.text ?? null,
      versionFrom: judged?.from ?? null,
      instances: [...counts].reduce((sum, [other, count]) => sum + (isSameProvider(other, provider) ? count : 0), 0),
      rules: own.length,
    };
    providers.push({ provider, judged, coverage });
  }
  return { providers, rules };
}
