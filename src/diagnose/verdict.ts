// What a rule's hit means at the version judged.
import { describeRange, isPast, rangesFor, type Standing, standingOf, type VersionRange } from '../rules/ranges';
import type { Effect, Fault } from '../rules/rule';
import { displayName } from '../state/provider-address';
import { sentences } from '../support/words';
import type { Severity } from './report';
import type { BoundRule } from './run-rules';

export interface Verdict {
  readonly severity: Severity;
  readonly standing: Standing;
  readonly ranges: readonly VersionRange[];
  readonly message: string;
  readonly advice: string;
  readonly mayPatch: boolean;
}

const OUTCOMES: Record<Effect, string> = {
  panic: 'panic',
  error: 'fail',
  replace: 'plan a replacement',
  loss: 'lose track of an object',
};

/** Undefined for a rule that holds at any version. */
export const rangesOf = ({ rule, provider }: BoundRule, fault?: Fault): VersionRange[] | undefined =>
  rangesFor(fault?.versions ?? rule.versions, provider?.source);

/** Undefined when there is nothing to say. */
export function judge(bound: BoundRule, fault: Fault): Verdict | undefined {
  const { rule, provider, version } = bound;
  const ranges = rangesOf(bound, fault);
  const standing = ranges ? standingOf(version, ranges) : 'affected';
  // Terraform's version is rarely given, and a note about old ones on every healthy state would be noise.
  if (standing === 'past' || (!provider && rule.ordinary && standing !== 'affected')) return undefined;

  const severity = severityOf(bound, fault, standing);
  const ahead = (ranges ?? []).filter((range) => !version || !isPast(version, range));
  const outcome = ranges && outcomeOf(bound, fault, standing, ahead, severity);
  return {
    severity,
    standing,
    ranges: ahead,
    message: sentences(fault.message ?? rule.message, outcome),
    advice: sentences(upgradeAdvice(bound, standing, ahead), fault.advice ?? rule.advice),
    mayPatch: standing === 'affected' || (!provider && standing === 'unknown'),
  };
}

function severityOf({ rule }: BoundRule, fault: Fault, standing: Standing): Severity {
  const { certainty = 'certain', effect = rule.effect } = fault;
  if (standing === 'before' || certainty === 'possible' || (standing === 'unknown' && rule.ordinary)) return 'info';
  const willFail = standing === 'affected' && certainty === 'certain' && (effect === 'panic' || effect === 'error');
  return willFail && rule.evidence.basis !== 'reported' ? 'error' : 'warning';
}

function outcomeOf(
  bound: BoundRule,
  fault: Fault,
  standing: Standing,
  ahead: VersionRange[],
  severity: Severity,
): string {
  const { rule, provider, version } = bound;
  const name = provider ? displayName(provider) : 'Terraform';
  const affected = ahead.map(describeRange).join(' and ');
  if (!version) return `Affects ${name} ${affected}; the version in use is not known.`;
  if (standing === 'before') return `${name} ${version.text} is not affected; ${affected} would be.`;
  if (severity === 'info') return `${name} ${version.text} has this fault.`;
  const isSure = standing === 'affected' && (fault.certainty ?? 'certain') === 'certain';
  const verb = rule.evidence.basis === 'reported' ? 'is reported to' : isSure ? 'will' : 'is likely to';
  return `${name} ${version.text} ${verb} ${OUTCOMES[fault.effect ?? rule.effect]}.`;
}

function upgradeAdvice({ provider }: BoundRule, standing: Standing, ahead: VersionRange[]): string | undefined {
  if (standing === 'unknown')
    return `To find out, pass ${provider ? `--provider ${displayName(provider)}@VERSION` : '--terraform-version'}.`;
  const release = ahead[0]?.recommended ?? ahead[0]?.fixed;
  if (!release) return undefined;
  if (standing === 'before') return `When you upgrade, go straight to ${release}.`;
  return `Upgrade to ${release}${ahead.length === 1 ? ' or later' : ''}, which needs no patch.`;
}
