// From the one or two real plans to what the examination says.
import type { Examination } from '../../diagnose/diagnose';
import type { Finding } from '../../diagnose/report';
import type { TracedFinding } from '../../diagnose/traced-finding';
import { sentences } from '../../support/words';
import { compare } from '../compare';
import { withPlanFindings } from '../findings';
import type { PlanOutcome } from '../outcome';
import { PLAN_RULES } from '../rules';

const NOT_NEW = 'It fails with the old version too.';
const ORDINARY_ERROR =
  'Run the plan without tfdoctor to read the whole error, or pass --show-provider-output, which may quote secrets.';
const MAY_BE_SLOW = 'If the API is only slow, raise --call-timeout.';
const NOT_COMPARED =
  'Your own changes may ask for this. With --provider or --from, only what a bump brings is reported.';

/** `before` is absent if no provider's version changes. */
export function liveFindings(
  examination: Examination,
  before: PlanOutcome | undefined,
  after: PlanOutcome,
  showOutput: boolean | undefined,
): TracedFinding[] {
  const difference = compare(before, after);
  // This is the user's real plan. Whatever stops it is a finding, even if the bump did not bring it.
  const failures = [
    ...difference.failures.filter(({ kind }) => before || kind !== 'deprecated'),
    ...difference.failedBefore.map((failure) => ({ ...failure, detail: sentences(failure.detail, NOT_NEW) })),
  ];
  // A release that only turns a crash into a replacement must not look clear.
  const changes = difference.changes.flatMap((change) => {
    if (change.action === 'update') return before ? change : [];
    // Without a bump, a change that no provider asked for comes from a taint or from the user's own edit.
    const isKnockOn = change.isKnockOn && (Boolean(before) || change.attributes.length > 0);
    return { ...change, isKnockOn, doubt: undefined };
  });
  const findings = withPlanFindings(examination, { changes, failures }, showOutput);
  return findings.map((traced) => reworded(traced, Boolean(before)));
}

/** The rules speak of a bump, and there may be none. */
function reworded(traced: TracedFinding, isCompared: boolean): TracedFinding {
  const { rule, finding } = traced;
  const withWords = (words: Partial<Finding>): TracedFinding => ({ ...traced, finding: { ...finding, ...words } });
  if (rule === PLAN_RULES.hang) {
    // A hang that did not come again is no reason to avoid the release.
    const ranges = finding.address ? traced.ranges : [];
    return { ...withWords({ advice: sentences(MAY_BE_SLOW, finding.advice) }), ranges };
  }
  const isError = rule === PLAN_RULES.error || rule === PLAN_RULES.invalid;
  if (isError && (!isCompared || finding.detail?.endsWith(NOT_NEW))) {
    // A wrong token or a typing mistake is no reason to avoid the release.
    const title = rule === PLAN_RULES.invalid ? 'The configuration is not valid' : finding.title;
    return { ...withWords({ title, advice: ORDINARY_ERROR }), ranges: [] };
  }
  const isLoss = rule === PLAN_RULES.replace || rule === PLAN_RULES.destroy;
  return isLoss && !isCompared ? withWords({ severity: 'info', advice: NOT_COMPARED }) : traced;
}
