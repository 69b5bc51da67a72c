// Joins what the real provider did with what the rules expected, so that one fault is reported once.
import type { Failure } from '../replay/outcome';
import { REPLAY_RULES } from '../replay/rules';
import type { VersionRange } from '../rules/ranges';
import type { Patch, RuleInfo } from '../rules/rule';
import type { Instance } from '../state/model';
import type { Provider } from '../state/provider-address';
import type { Path } from '../support/json';
import { sentences } from '../support/words';
import { type Diagnosis, fixOf } from './diagnosis';
import type { Finding } from './report';

/** One provider version, as replayed. */
export interface Replayed {
  readonly provider: Provider;
  readonly name: string;
  readonly ranges: readonly VersionRange[];
  readonly showOutput: boolean;
}

export interface FailedInstance {
  readonly instance: Instance;
  readonly failure: Failure;
  readonly isInferred?: boolean;
  /** From `--via`. It stands in for a rule's own. */
  readonly patch?: Patch;
}

/** `expected` are the rules' diagnoses of this instance. Returns them as they now stand, and any new one. */
export function withFailure(expected: readonly Diagnosis[], found: FailedInstance, replayed: Replayed): Diagnosis[] {
  const { instance, failure, isInferred, patch } = found;
  const providerOutput = replayed.showOutput ? failure.output : undefined;
  const same = expected.filter((diagnosis) => isSameFault(diagnosis, failure));
  if (same.length > 0) {
    return expected.map((diagnosis) => {
      if (!same.includes(diagnosis)) return diagnosis;
      const chosen = patch ? (diagnosis === same[0] ? patch : undefined) : diagnosis.patch;
      const finding: Finding = {
        ...diagnosis.finding,
        severity: 'error',
        confirmed: true,
        providerOutput,
        fix: fixOf(chosen),
      };
      return { ...diagnosis, finding, patch: chosen, failedReplay: true };
    });
  }
  const rule = REPLAY_RULES[failure.kind];
  const where = failure.frames?.length ? `, in ${failure.frames.join(', called from ')}` : '';
  const own = diagnosisOf(rule, instance, failure.path ?? [], replayed, patch, {
    severity: failure.isDoubtful ? 'warning' : 'error',
    message: sentences(
      rule.message,
      `With ${replayed.name}: ${failure.title}${where}.`,
      failure.isDoubtful && 'The nil pointer may only be the client that replay does not configure.',
    ),
    detail: sentences(failure.hint, isInferred && '(not run: others like it panicked)') || undefined,
    providerOutput,
  });
  return [...expected, { ...own, failedReplay: true }];
}

export function withChanges(
  expected: readonly Diagnosis[],
  instance: Instance,
  names: readonly string[],
  replayed: Replayed,
): Diagnosis[] {
  const isExpected = ({ rule, finding }: Diagnosis): boolean =>
    finding.severity !== 'info' && rule.effect === 'replace';
  if (expected.some(isExpected)) {
    return expected.map((known) =>
      isExpected(known) ? { ...known, finding: { ...known.finding, confirmed: true } } : known,
    );
  }
  const rule = REPLAY_RULES['changed-value'];
  const message = `${rule.message} Seen with ${replayed.name}.`;
  return [
    ...expected,
    ...names.map((name) => diagnosisOf(rule, instance, [name], replayed, undefined, { severity: 'warning', message })),
  ];
}

function isSameFault({ rule, fault, finding }: Diagnosis, { kind, path = [], output = '' }: Failure): boolean {
  if (rule.id.startsWith('core/')) return false;
  const text = output.replace(/\s+/g, ' ');
  if (rule.signatures?.some((texts) => texts.every((part) => text.includes(part)))) return true;
  const isSameEffect = (fault.effect ?? rule.effect) === (kind === 'panic' ? 'panic' : 'error');
  const [expected, actual] = [finding.path[0], path[0]];
  return (
    finding.severity !== 'info' &&
    isSameEffect &&
    (expected === undefined || actual === undefined || expected === actual)
  );
}

function diagnosisOf(
  rule: RuleInfo,
  subject: Instance,
  path: Path,
  { provider, ranges }: Replayed,
  patch: Patch | undefined,
  particulars: Pick<Finding, 'severity' | 'message' | 'detail' | 'providerOutput'>,
): Diagnosis {
  const { address, deposed } = subject;
  const finding = {
    rule: rule.id,
    title: rule.title,
    address,
    deposed,
    path,
    ...particulars,
    advice: rule.advice,
    fix: fixOf(patch),
  };
  return { finding, rule, fault: { subject, path }, subject, provider, ranges, patch };
}
