import type { Report, TargetReport } from '../diagnose/report';
import { DoctorError } from '../support/errors';
import { type FixOptions, type PlannedTarget, planTarget } from './fix-target';
import { Run } from './run';

export interface FixPlan {
  /** The states as they are, with `patched` saying what would change. */
  readonly report: Report;
  /** Writes, and reports what is left. */
  apply(): Promise<Report>;
  /** Frees what a plan holds. `apply` does it too. */
  discard(): void;
}

/** Works out and verifies the repairs in memory. */
export async function planFixes(options: FixOptions = {}): Promise<FixPlan> {
  // A baseline is a list of what is still to be repaired.
  const run = await Run.start({ ...options, baseline: false, writeBaseline: undefined });
  try {
    await checkRuleIds(run, options.only);
    const outcomes = await run.forEachTarget((target) => planTarget(target, options), options.decide ? 1 : undefined);
    const planned = outcomes.map((outcome): PlannedTarget => ('before' in outcome ? outcome : { before: outcome }));
    if (options.writeTo && planned.length > 1) throw new DoctorError('--write-to takes one state, not several.');
    const report = run.report(planned.map(({ before }) => before));
    return {
      report,
      discard: () => run.close(),
      apply: () => writeAll(run, planned, report).finally(() => run.close()),
    };
  } catch (error) {
    run.close();
    throw error;
  }
}

export const applyFixes = (plan: FixPlan): Promise<Report> => plan.apply();

async function checkRuleIds(run: Run, only: readonly string[] = []): Promise<void> {
  const known = only.length > 0 ? await run.catalogue.all() : [];
  const unknown = only.find((id) => !id.startsWith('replay/') && !known.some((rule) => rule.id === id));
  if (unknown) throw new DoctorError(`there is no rule ${unknown}. \`tfdoctor rules\` lists them.`);
}

async function writeAll(run: Run, planned: readonly PlannedTarget[], report: Report): Promise<Report> {
  const targets: TargetReport[] = [];
  for (const { before, write } of planned) {
    const unwritten = { ...before, patched: undefined };
    try {
      // A mistyped --provider means that the states were judged against the wrong version.
      targets.push(write && !report.errors ? await write() : unwritten);
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      targets.push({ ...unwritten, error: error.message });
    }
  }
  return { ...run.report(targets), ...(report.errors && { errors: report.errors }) };
}
