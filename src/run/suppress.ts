// Which findings a report leaves out, and why.
import type { Examination, Setting } from '../diagnose/diagnose';
import { keyOf } from '../diagnose/diagnosis';
import { type Finding, isAtLeast, type TargetReport } from '../diagnose/report';
import type { BumpedPlace } from '../targets/bumps';
import { identify, type Target } from './target-report';

export type Suppression = keyof NonNullable<TargetReport['suppressed']>;

export type Suppressor = (finding: Finding) => Suppression | undefined;

/** The old lock file is judged with the new configuration, so this one would always seem to have been there. */
const ALWAYS_NEW = 'core/locked-version-outside-constraint';

export async function suppressorFor(target: Target, setting: Setting, examination: Examination): Promise<Suppressor> {
  const { run, place } = target;
  const { config, baseline } = run.policy;
  const { id } = identify(target);
  const earlier = 'before' in place ? await findingsBefore(place, target, setting, examination) : undefined;
  return (finding) => {
    if (config?.ignores.covers(place.root, finding)) return 'ignored';
    if (baseline?.covers(id, finding)) return 'baseline';
    const old = finding.rule === ALWAYS_NEW ? undefined : earlier?.get(keyOf(finding));
    return old && isAtLeast(old.severity, finding.severity) ? 'beforeBump' : undefined;
  };
}

async function findingsBefore(
  { before, root }: BumpedPlace,
  { run }: Target,
  setting: Setting,
  now: Examination,
): Promise<Map<string, Finding>> {
  if (now.diagnoses.length === 0) return new Map();
  // An old provider is fetched and run only if replay has found something in the new one.
  const replayed = new Set(
    now.diagnoses
      .filter(({ finding }) => finding.confirmed || finding.rule.startsWith('replay/'))
      .map(({ provider }) => provider),
  );
  const then = { ...setting, choices: [], evidence: { ...setting.evidence, lockFile: before.lockFile } };
  const { diagnoses } = await run.examine(
    now.state,
    then,
    root,
    ({ provider, judged }) => replayed.has(provider) && judged !== undefined,
  );
  return new Map(diagnoses.map(({ finding }) => [keyOf(finding), finding]));
}
