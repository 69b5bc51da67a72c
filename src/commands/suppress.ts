// Which findings a report leaves out, and why.
import type { Examination, ExaminationContext } from '../diagnose/diagnose';
import { type Finding, isAtLeast, type TargetReport } from '../diagnose/report';
import { keyOf } from '../diagnose/traced-finding';
import type { BumpedRoot } from '../roots/bumps';
import { identify, type Target } from './target-report';

export type Suppression = keyof NonNullable<TargetReport['suppressed']>;

export type Suppressor = (finding: Finding) => Suppression | undefined;

/** The old lock file is judged with the new configuration, so this one would always seem to have been there. */
const ALWAYS_NEW = 'core/locked-version-outside-constraint';

export async function suppressorFor(
  target: Target,
  context: ExaminationContext,
  examination: Examination,
): Promise<Suppressor> {
  const { run, place } = target;
  const { config, baseline } = run.policy;
  const { id } = identify(target);
  const earlier = 'before' in place ? await findingsBefore(place, target, context, examination) : undefined;
  return (finding) => {
    if (config?.ignores.covers(place.root, finding)) return 'ignored';
    if (baseline?.covers(id, finding)) return 'baseline';
    const old = finding.rule === ALWAYS_NEW ? undefined : earlier?.get(keyOf(finding));
    return old && isAtLeast(old.severity, finding.severity) ? 'beforeBump' : undefined;
  };
}

async function findingsBefore(
  { before, root }: BumpedRoot,
  { run }: Target,
  context: ExaminationContext,
  now: Examination,
): Promise<Map<string, Finding>> {
  if (now.findings.length === 0) return new Map();
  // An old provider is fetched and run only if replay has found something in the new one.
  const replayed = new Set(
    now.findings
      .filter(({ finding }) => finding.confirmed || finding.rule.startsWith('replay/'))
      .map(({ provider }) => provider),
  );
  const then = { ...context, choices: [], evidence: { ...context.evidence, lockFile: before.lockFile } };
  const { findings } = await run.examine(
    now.state,
    then,
    root,
    ({ provider, judged }) => replayed.has(provider) && judged !== undefined,
  );
  return new Map(findings.map(({ finding }) => [keyOf(finding), finding]));
}
