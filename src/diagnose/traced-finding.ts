import type { VersionRange } from '../rules/ranges';
import type { FindingDraft, Patch, RuleInfo, Subject } from '../rules/rule';
import { Instance } from '../state/model';
import type { Provider } from '../terraform/provider-address';
import type { Finding } from './report';
import type { BoundDraft, BoundRule } from './run-rules';
import { type Assessment, judge } from './severity';

/** A finding together with what it was made from. It points into the state, so it must not outlive it. */
export interface TracedFinding {
  readonly finding: Finding;
  readonly rule: RuleInfo;
  readonly draft: FindingDraft;
  readonly subject: Subject | undefined;
  readonly provider: Provider | undefined;
  /** The affected ranges that the judged version is in, or has yet to reach. */
  readonly ranges: readonly VersionRange[];
  readonly patch: Patch | undefined;
  /** The real provider failed on this instance. */
  readonly failedReplay?: boolean;
}

export const fixOf = (patch: Patch | undefined): Finding['fix'] =>
  patch ? { safety: patch.safety, summary: patch.summary, risk: patch.risk, when: patch.when } : null;

export const withoutPatch = (traced: TracedFinding): TracedFinding => ({
  ...traced,
  patch: undefined,
  finding: { ...traced.finding, fix: null },
});

/** Tells findings apart within one state, whatever their severity and wording. */
export const keyOf = ({
  rule,
  address,
  deposed = '',
  path,
}: Pick<Finding, 'rule' | 'address' | 'deposed' | 'path'>): string =>
  `${rule} ${address} ${deposed} ${path.join('\0')}`;

export function traceFindings(drafts: readonly BoundDraft[]): TracedFinding[] {
  // Thousands of findings of one kind share one assessment, and so one copy of its texts.
  const latest = new Map<BoundRule, { draft: FindingDraft; assessment: Assessment | undefined }>();
  const findings: TracedFinding[] = [];
  let lastPatch: Patch | undefined;
  let fix: Finding['fix'] = null;
  for (const { bound, draft } of drafts) {
    let judged = latest.get(bound);
    if (!judged || !isAlike(judged.draft, draft)) {
      judged = { draft, assessment: judge(bound, draft) };
      latest.set(bound, judged);
    }
    if (!judged.assessment) continue;
    const { rule } = bound;
    const { subject, path = [], detail, snippet } = draft;
    const { severity, message, advice, ranges, mayPatch } = judged.assessment;
    const patch = mayPatch ? draft.patch : undefined;
    if (!isSameOffer(patch, lastPatch)) [lastPatch, fix] = [patch, fixOf(patch)];
    const finding: Finding = {
      rule: rule.id,
      title: rule.title,
      severity,
      address: subject?.address ?? '',
      deposed: subject instanceof Instance ? subject.deposed : undefined,
      path,
      detail,
      message,
      advice,
      snippet,
      link: draft.link ?? rule.evidence.links[0],
      fix,
      // A report fills these in on a copy, and a copy that gains fields takes far more time and memory.
      kind: undefined,
      location: undefined,
      fingerprint: undefined,
    };
    const provider = bound.provider ?? draft.provider ?? subject?.provider;
    findings.push({ finding, rule, draft, subject, provider, ranges, patch });
  }
  return findings;
}

const isSameOffer = (a: Patch | undefined, b: Patch | undefined): boolean =>
  a?.safety === b?.safety && a?.summary === b?.summary && a?.risk === b?.risk && a?.when === b?.when;

const isAlike = (a: FindingDraft, b: FindingDraft): boolean =>
  a.certainty === b.certainty &&
  a.message === b.message &&
  a.advice === b.advice &&
  a.effect === b.effect &&
  a.versions === b.versions;
