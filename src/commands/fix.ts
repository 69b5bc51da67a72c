import type { Report, TargetReport } from '../diagnose/report';
import { parseChoice } from '../evidence/provider-versions';
import { failedTarget } from '../report/target-report';
import type { Target } from '../roots/target';
import { closeAll } from '../support/cleanup';
import { unique } from '../support/collections';
import { DoctorError, describeError } from '../support/errors';
import { conclude, DEPTH_RULES, isNamedBy } from './conclude';
import { openDepths } from './depths';
import { eachRoot } from './each-root';
import { type Examiner, openExaminer } from './examiner';
import { type PlannedTarget, planTarget, type RepairOptions } from './fix-target';
import { accessOf, type CheckOptions } from './options';
import { RollbackDepth } from './rollback';
import { openScope } from './scope';

export interface FixOptions extends Omit<CheckOptions, 'baseline' | 'writeBaseline'>, RepairOptions {}

export interface FixPlan {
  /** The states as they are, with `patched` saying what would change. */
  readonly report: Report;
  /** Writes, and reports what is left. */
  apply(): Promise<Report>;
  /** Frees what a plan holds. `apply` does it too. */
  discard(): void;
}

/** Works out and verifies the repairs in memory. */
export const planFixes = (options: FixOptions = {}): Promise<FixPlan> => planAll(options, false);

export const applyFixes = (plan: FixPlan): Promise<Report> => plan.apply();

/** Repairs each state as soon as its repair is worked out, so that few are in memory at once. */
export const fix = async (options: FixOptions = {}): Promise<Report> => (await planAll(options, true)).apply();

async function planAll(options: FixOptions, isUnattended: boolean): Promise<FixPlan> {
  const access = accessOf(options);
  // Ignore the baseline, because its findings are still to be repaired.
  const scope = await openScope({ ...options, baseline: false, writeBaseline: undefined }, access.env);
  const depths = [...(await openDepths(options, access.env)), new RollbackDepth(options, access.env)];
  const examiner = await openExaminer(options, scope.policy.config?.rules ?? [], depths);
  const closers = [examiner.close];
  const discard = (): string[] => closeAll(closers.splice(0));
  try {
    await checkRuleIds(examiner, options.only);
    const choices = [...examiner.choices, ...(options.via ?? []).map(parseChoice)];
    // A mistyped provider would leave the states judged at the wrong version. So writes wait until some root uses each
    // one.
    let unmet = choices;
    const planFor = (target: Target): Promise<PlannedTarget> =>
      planTarget(target, examiner, scope, options, isUnattended);
    const writesAtOnce = isUnattended && !options.writeTo;
    const planned = await eachRoot<PlannedTarget>({
      roots: scope.roots,
      repositories: scope.repositories,
      access,
      concurrency: options.decide ? 1 : options.concurrency,
      onProgress: options.onProgress,
      keepOpen: (close) => closers.push(close),
      failed: (identity, error) => ({ report: failedTarget(identity, error) }),
      async work(target) {
        const { report, write, abandon } = await planFor(target);
        unmet = unmet.filter((choice) => !isNamedBy(choice, report));
        if (write && writesAtOnce && unmet.length === 0) return { report: await write() };
        if (write && writesAtOnce && scope.roots.length > 1 && !options.decide) {
          abandon?.();
          return postponed(target, report, planFor);
        }
        if (abandon) closers.push(abandon);
        return { report, write };
      },
    });
    if (options.writeTo && planned.length > 1) throw new DoctorError('--write-to takes one state, not several.');
    const reportOf = (targets: TargetReport[], leftovers?: string[]): Report =>
      conclude(targets, scope, { choices, depths }, leftovers);
    const report = reportOf(planned.map(({ report }) => report));
    const apply = async (): Promise<Report> => reportOf(await writeAll(planned, !report.errors), discard());
    return { report, discard, apply: () => apply().finally(discard) };
  } catch (error) {
    discard();
    throw error;
  }
}

/** Works the repair out again when it may be written, so that a fleet's states do not all wait in memory. */
const postponed = (
  target: Target,
  report: TargetReport,
  planFor: (target: Target) => Promise<PlannedTarget>,
): PlannedTarget => ({
  report,
  async write() {
    try {
      const again = await planFor(target);
      const result = (await again.write?.()) ?? again.report;
      again.abandon?.();
      return { ...result, notices: unique([...(report.notices ?? []), ...(result.notices ?? [])]) };
    } catch (error) {
      return { ...report, patched: undefined, error: describeError(error) };
    }
  },
});

async function checkRuleIds({ catalogue }: Examiner, only: readonly string[] = []): Promise<void> {
  const known = only.length > 0 ? [...(await catalogue.all()), ...DEPTH_RULES] : [];
  const unknown = only.find((id) => !known.some((rule) => rule.id === id));
  if (unknown) throw new DoctorError(`there is no rule ${unknown}. \`tfdoctor rules\` lists them.`);
}

async function writeAll(planned: readonly PlannedTarget[], mayWrite: boolean): Promise<TargetReport[]> {
  const targets: TargetReport[] = [];
  for (const { report, write } of planned) {
    if (!write) targets.push(report);
    else targets.push(mayWrite ? await write() : { ...report, patched: undefined });
  }
  return targets;
}
