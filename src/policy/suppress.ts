// Which findings a report leaves out, and why.
import type { Depth } from '../diagnose/depth';
import { diagnose, type Examination, type ExaminationContext, type ProviderInUse } from '../diagnose/diagnose';
import { type Finding, isAtLeast, type TargetReport } from '../diagnose/report';
import { keyOf, type TracedFinding } from '../diagnose/traced-finding';
import type { Target } from '../roots/target';
import { isSameProvider } from '../terraform/provider-address';
import type { Policy } from './policy';

export type Suppression = keyof NonNullable<TargetReport['suppressed']>;

export type Suppressor = (finding: Finding) => Suppression | undefined;

export async function suppressorFor(
  { root, identity }: Target,
  { config, baseline }: Policy,
  context: ExaminationContext,
  examination: Examination,
  depths: readonly Depth[],
): Promise<Suppressor> {
  const earlier = new Map(
    (await findingsBefore(context, examination, depths)).map(({ finding }) => [keyOf(finding), finding]),
  );
  return (finding) => {
    if (config?.ignores.covers(root.folder, finding)) return 'ignored';
    if (baseline?.covers(identity.id, finding)) return 'baseline';
    const old = earlier.size > 0 ? earlier.get(keyOf(finding)) : undefined;
    // A failure that the new provider really showed is old only if the old provider showed it too.
    const wasAsBad = old && isAtLeast(old.severity, finding.severity) && (old.confirmed || !finding.confirmed);
    return wasAsBad ? 'beforeBump' : undefined;
  };
}

/** What the same state shows with the base revision's versions and configuration. */
async function findingsBefore(
  context: ExaminationContext,
  now: Examination,
  depths: readonly Depth[],
): Promise<TracedFinding[]> {
  const { lockFile, pins, files } = context.beforeBump ?? {};
  if (!files || now.findings.length === 0) return [];
  // The plan that the user gave was made with the new versions.
  const then = { ...context, files, choices: [], evidence: { ...context.evidence, lockFile, pins, plan: undefined } };
  // An old provider is fetched and run only if replay has found something in the new one.
  const replayed = new Set(
    now.findings
      .filter(({ finding, rule }) => finding.confirmed || rule.kind === 'replay')
      .map(({ provider }) => provider),
  );
  const isWanted = ({ provider, judged }: ProviderInUse): boolean => replayed.has(provider) && judged !== undefined;
  let before = await diagnose(now.state, then);
  // A forecast or a plan already compares old and new, so all that it finds is new.
  for (const depth of depths) if (depth.kind !== 'plan') before = await depth.deepen(before, then, isWanted);

  const known = before.providers.filter(({ judged }) => judged);
  return before.findings.filter(({ rule, provider }) =>
    rule.kind === 'core'
      ? !rule.leavesUnjudged
      : !provider || known.some((inUse) => isSameProvider(inUse.provider, provider)),
  );
}
