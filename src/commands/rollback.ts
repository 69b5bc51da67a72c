// The depth that only `fix` adds. It reads the state's history, and only if a newer provider wrote some instance.
import type { Depth } from '../diagnose/depth';
import { diagnose, type Examination, type ExaminationContext, isPatchable } from '../diagnose/diagnose';
import { fixOf, type TracedFinding } from '../diagnose/traced-finding';
import type { Judge, Rollback } from '../repair/rollback';
import { Instance } from '../state/model';
import { objectName } from '../state/selection';
import { remember, unique } from '../support/collections';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { sha256 } from '../support/hash';
import { sentences } from '../support/words';
import { type DepthOptions, openDepths } from './depths';

const wantsRollback = (traced: TracedFinding): traced is TracedFinding & { subject: Instance } =>
  traced.rule.hasRollback === true && !traced.patch && traced.subject instanceof Instance;

const stopsProvider = (traced: TracedFinding): boolean => {
  const { rule, draft, finding, failedReplay } = traced;
  const isFailure = rule.kind === 'provider' && ['error', 'panic'].includes(draft.effect ?? rule.effect);
  return failedReplay || rule.hasRollback || (isFailure && finding.severity === 'error');
};

const keyOf = (instance: Instance): string =>
  `${objectName(instance)} ${sha256(instance.bytes.subarray(instance.start, instance.end))}`;

export class RollbackDepth implements Depth {
  readonly kind = 'provider';
  /** `fix` examines a state again after each round of patches, and the history need not be read again. */
  private readonly known = new WeakMap<ExaminationContext, Map<string, Rollback>>();
  private opening: Promise<Depth[]> | undefined;
  private replay: readonly Depth[] = [];

  constructor(
    private readonly options: DepthOptions,
    private readonly env: Environment,
  ) {}

  async deepen(examination: Examination, context: ExaminationContext): Promise<Examination> {
    const { state, findings } = examination;
    const instances = unique(findings.filter(wantsRollback).map(({ subject }) => subject));
    if (instances.length === 0 || !context.store || examination.error || !isPatchable(state)) return examination;
    const known = this.known.get(context) ?? new Map<string, Rollback>();
    this.known.set(context, known);
    const unknown = instances.filter((instance) => !known.has(keyOf(instance)));
    const problems: string[] = [];
    try {
      if (unknown.length > 0) {
        const history = await (await import('../repair/history')).historyOfStore(context.store);
        const { findRollbacks } = await import('../repair/rollback');
        const found = await findRollbacks(state, unknown, history, this.judgeOf(unknown, context));
        for (const [instance, rollback] of found) known.set(keyOf(instance), rollback);
        problems.push(...history.problems);
      }
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      problems.push(error.message);
    }
    const rollbackOf = (instance: Instance): Rollback =>
      remember(known, keyOf(instance), () => ({ whyNot: 'the history could not be read' }));
    const offered = findings.map((one) => (wantsRollback(one) ? withRollback(one, rollbackOf(one.subject)) : one));
    const notices = problems.map((problem) => `The search for a rollback was not complete: ${problem}`);
    return { ...examination, findings: offered, notices: [...(examination.notices ?? []), ...notices] };
  }

  close(): void {
    for (const depth of this.replay) depth.close();
  }

  /** Earlier copies are judged by the rules, and by replay if the state was. A forecast for each would be too slow. */
  private judgeOf(instances: readonly Instance[], context: ExaminationContext): Judge {
    const { replay, forecast } = this.options;
    const providers = new Set(instances.map(({ provider }) => provider));
    return async (state) => {
      this.opening ??= openDepths({ ...this.options, replay: replay || forecast, forecast: false }, this.env);
      this.replay = await this.opening;
      let examination = await diagnose(state, context);
      const replayed = (inUse: Examination['providers'][number]): boolean => providers.has(inUse.provider);
      for (const depth of this.replay) examination = await depth.deepen(examination, context, replayed);
      if (examination.error) throw new DoctorError(examination.error);
      return new Set(examination.findings.filter(stopsProvider).map(({ finding }) => objectName(finding)));
    };
  }
}

function withRollback(traced: TracedFinding, rollback: Rollback): TracedFinding {
  const { finding } = traced;
  if ('patch' in rollback) return { ...traced, ...rollback, finding: { ...finding, fix: fixOf(rollback.patch) } };
  return { ...traced, finding: { ...finding, detail: sentences(finding.detail, `(no rollback: ${rollback.whyNot})`) } };
}
