// Which findings a report leaves out, and why.
import type { Examination, ExaminationContext, ProviderInUse } from '../diagnose/diagnose';
import { type Finding, isAtLeast, type TargetReport } from '../diagnose/report';
import { keyOf } from '../diagnose/traced-finding';
import type { BeforeBump } from '../roots/root';
import type { Target } from '../roots/target';
import type { State } from '../state/model';
import type { Policy } from './policy';

export type Suppression = keyof NonNullable<TargetReport['suppressed']>;

export type Suppressor = (finding: Finding) => Suppression | undefined;

type Examine = (
  state: State,
  context: ExaminationContext,
  isWanted: (inUse: ProviderInUse) => boolean,
) => Promise<Examination>;

/** The old lock file is judged with the new configuration, so this one would always seem to have been there. */
const ALWAYS_NEW = 'core/locked-version-outside-constraint';

export async function suppressorFor(
  { root, identity }: Target,
  { config, baseline }: Policy,
  context: ExaminationContext,
  examination: Examination,
  examine: Examine,
): Promise<Suppressor> {
  const earlier = root.beforeBump && (await findingsBefore(root.beforeBump, context, examination, examine));
  return (finding) => {
    if (config?.ignores.covers(root.folder, finding)) return 'ignored';
    if (baseline?.covers(identity.id, finding)) return 'baseline';
    const old = finding.rule === ALWAYS_NEW ? undefined : earlier?.get(keyOf(finding));
    return old && isAtLeast(old.severity, finding.severity) ? 'beforeBump' : undefined;
  };
}

async function findingsBefore(
  { lockFile }: BeforeBump,
  context: ExaminationContext,
  now: Examination,
  examine: Examine,
): Promise<Map<string, Finding>> {
  if (now.findings.length === 0) return new Map();
  // An old provider is fetched and run only if replay has found something in the new one.
  const replayed = new Set(
    now.findings
      .filter(({ finding, rule }) => finding.confirmed || rule.kind === 'replay')
      .map(({ provider }) => provider),
  );
  const then = { ...context, choices: [], beforeBump: undefined, evidence: { ...context.evidence, lockFile } };
  const { findings } = await examine(
    now.state,
    then,
    ({ provider, judged }) => replayed.has(provider) && judged !== undefined,
  );
  return new Map(findings.map(({ finding }) => [keyOf(finding), finding]));
}
