// The step that `check`, `fix` and `plan` share: from one state to its report.
import type { Examination, ExaminationContext } from '../diagnose/diagnose';
import type { TargetReport } from '../diagnose/report';
import { requireKnownVersions } from '../policy/known-versions';
import { type Suppressor, suppressorFor } from '../policy/suppress';
import { type ReportOptions, reportOn } from '../report/target-report';
import type { Target } from '../roots/target';
import type { Examiner } from './examiner';
import type { Scope } from './scope';

export interface AssessOptions extends ReportOptions {
  /** For each provider that is not clear, try other releases until the nearest clear one is found. */
  readonly findRelease?: boolean;
}

export interface Assessed {
  readonly context: ExaminationContext;
  readonly examination: Examination;
  readonly suppress: Suppressor;
  /** The report on this examination, or on a later one of the same target. */
  reportOn(examination: Examination): Promise<TargetReport>;
}

/** `bytes` is undefined for a root that was never applied. */
export async function assess(
  target: Target,
  bytes: Buffer | undefined,
  examiner: Examiner,
  { policy, repositories }: Scope,
  options: AssessOptions,
): Promise<Assessed> {
  const context = await examiner.contextFor(target);
  const examination = requireKnownVersions(
    await examiner.examine(examiner.parse(bytes, target.store.source), context),
    context.beforeBump,
  );
  const suppress = await suppressorFor(target, policy, context, examination, examiner.depths);
  const releaseSearches = options.findRelease
    ? await (await import('./find-release')).findReleases(examiner, context, examination, suppress)
    : undefined;
  const subject = { target, context, suppress, repositories, noState: !bytes, releaseSearches };
  const declared = options.var?.length
    ? await (await import('../roots/variables')).declaredVariables(target.root)
    : undefined;
  return {
    context,
    examination,
    suppress,
    reportOn: (latest) => reportOn(subject, requireForecast(latest, suppress), { ...options, declared }),
  };
}

/** A forecast that planned nothing must not pass. A root that is blocked does not, and keeps its findings' status. */
function requireForecast(examination: Examination, suppress: Suppressor): Examination {
  const { error, noForecast, findings } = examination;
  if (error || !noForecast) return examination;
  const isBlocked = findings.some(({ finding }) => finding.severity === 'error' && !suppress(finding));
  return isBlocked ? examination : { ...examination, error: noForecast };
}
