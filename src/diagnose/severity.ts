// What a rule's finding means at the version judged.
import { describeRange, rangesAhead, rangesFor, type Standing, standingOf, type VersionRange } from '../rules/ranges';
import type { Effect, FindingDraft } from '../rules/rule';
import { sentences } from '../support/words';
import { displayName } from '../terraform/provider-address';
import type { Severity } from './report';
import type { BoundRule } from './run-rules';

export interface Assessment {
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
export const rangesOf = ({ rule, provider }: BoundRule, draft?: FindingDraft): VersionRange[] | undefined =>
  rangesFor(draft?.versions ?? rule.versions, provider?.source);

/** Returns undefined if the finding should not be reported. */
export function judge(bound: BoundRule, draft: FindingDraft): Assessment | undefined {
  const { rule, provider, version } = bound;
  const ranges = rangesOf(bound, draft);
  const standing = ranges ? standingOf(version, ranges) : 'affected';
  // Terraform's version is rarely given, and a note about old ones on every healthy state would be noise.
  if (standing === 'past' || (!provider && rule.ordinary && standing !== 'affected')) return undefined;

  const severity = severityOf(bound, draft, standing);
  const ahead = rangesAhead(version, ranges ?? []);
  const outcome = ranges && outcomeOf(bound, draft, standing, ahead, severity);
  return {
    severity,
    standing,
    ranges: ahead,
    message: sentences(draft.message ?? rule.message, outcome),
    advice: sentences(upgradeAdvice(bound, standing, ahead), draft.advice ?? rule.advice),
    mayPatch: standing === 'affected' || (!provider && standing === 'unknown'),
  };
}

function severityOf({ rule }: BoundRule, draft: FindingDraft, standing: Standing): Severity {
  const { certainty = 'certain', effect = rule.effect } = draft;
  if (standing === 'before' || certainty === 'possible' || (standing === 'unknown' && rule.ordinary)) return 'info';
  const willFail = standing === 'affected' && certainty === 'certain' && (effect === 'panic' || effect === 'error');
  return willFail && rule.evidence.basis !== 'reported' ? 'error' : 'warning';
}

function outcomeOf(
  bound: BoundRule,
  draft: FindingDraft,
  standing: Standing,
  ahead: VersionRange[],
  severity: Severity,
): string {
  const { rule, provider, version } = bound;
  const name = provider ? displayName(provider) : 'Terraform';
  const affected = ahead.map(describeRange).join(' and ');
  if (!version) return `Affects ${name} ${affected}; the version in use is not known.`;
  if (standing === 'before') return `${name} ${version.text} is not affected; ${affected} would be.`;
  if (standing === 'untested') {
    return `${name} ${version.text} has not been tested. ${ahead[0]?.last} has this fault, and no fix is known.`;
  }
  if (severity === 'info') return `${name} ${version.text} has this fault.`;
  const isSure = standing === 'affected' && (draft.certainty ?? 'certain') === 'certain';
  const verb = rule.evidence.basis === 'reported' ? 'is reported to' : isSure ? 'will' : 'is likely to';
  return `${name} ${version.text} ${verb} ${OUTCOMES[draft.effect ?? rule.effect]}.`;
}

function upgradeAdvice({ provider }: BoundRule, standing: Standing, ahead: VersionRange[]): string | undefined {
  if (standing === 'unknown')
    return `To find out, pass ${provider ? `--provider ${displayName(provider)}@VERSION` : '--terraform-version'}.`;
  if (standing === 'untested') return 'Run `tfdoctor plan` to see whether this release still has the fault.';
  const release = ahead[0]?.recommended ?? ahead[0]?.fixed;
  if (!release) return undefined;
  if (standing === 'before') return `When you upgrade, go straight to ${release}.`;
  return `Upgrade to ${release}${ahead.length === 1 ? ' or later' : ''}, which needs no patch.`;
}
