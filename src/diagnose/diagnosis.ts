import type { VersionRange } from '../rules/ranges';
import type { Fault, Patch, RuleInfo, Subject } from '../rules/rule';
import { Instance } from '../state/model';
import type { Provider } from '../state/provider-address';
import type { Finding } from './report';
import type { BoundRule, Hit } from './run-rules';
import { judge, type Verdict } from './verdict';

/** A finding together with what it was made from. It points into the state, so it must not outlive it. */
export interface Diagnosis {
  readonly finding: Finding;
  readonly rule: RuleInfo;
  readonly fault: Fault;
  readonly subject: Subject | undefined;
  readonly provider: Provider | undefined;
  /** The affected versions that are not yet behind us. */
  readonly ranges: readonly VersionRange[];
  readonly patch: Patch | undefined;
  /** The real provider failed on this instance. */
  readonly failedReplay?: boolean;
}

export const fixOf = (patch: Patch | undefined): Finding['fix'] =>
  patch ? { safety: patch.safety, summary: patch.summary, risk: patch.risk } : null;

export const withoutPatch = (diagnosis: Diagnosis): Diagnosis => ({
  ...diagnosis,
  patch: undefined,
  finding: { ...diagnosis.finding, fix: null },
});

/** Tells findings apart within one state, whatever their severity and wording. */
export const keyOf = ({
  rule,
  address,
  deposed = '',
  path,
}: Pick<Finding, 'rule' | 'address' | 'deposed' | 'path'>): string =>
  `${rule} ${address} ${deposed} ${path.join('\0')}`;

export function toDiagnoses(hits: readonly Hit[]): Diagnosis[] {
  // Thousands of faults of one kind share one verdict, and so one copy of its texts.
  const latest = new Map<BoundRule, { fault: Fault; verdict: Verdict | undefined }>();
  const diagnoses: Diagnosis[] = [];
  for (const { bound, fault } of hits) {
    let judged = latest.get(bound);
    if (!judged || !isAlike(judged.fault, fault)) {
      judged = { fault, verdict: judge(bound, fault) };
      latest.set(bound, judged);
    }
    if (!judged.verdict) continue;
    const { rule } = bound;
    const { subject, path = [], detail, snippet } = fault;
    const { severity, message, advice, ranges, mayPatch } = judged.verdict;
    const patch = mayPatch ? fault.patch : undefined;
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
      link: fault.link ?? rule.evidence.links[0],
      fix: fixOf(patch),
    };
    const provider = bound.provider ?? fault.provider ?? subject?.provider;
    diagnoses.push({ finding, rule, fault, subject, provider, ranges, patch });
  }
  return diagnoses;
}

const isAlike = (a: Fault, b: Fault): boolean =>
  a.certainty === b.certainty &&
  a.message === b.message &&
  a.advice === b.advice &&
  a.effect === b.effect &&
  a.versions === b.versions;
