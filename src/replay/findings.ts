// Merges the real provider's results with the rules' findings, so that each fault is reported once.

import type { Finding } from '../diagnose/report';
import { fixOf, type TracedFinding } from '../diagnose/traced-finding';
import type { VersionRange } from '../rules/ranges';
import type { Patch, RuleInfo } from '../rules/rule';
import type { Instance } from '../state/model';
import type { Path } from '../support/json';
import { sentences } from '../support/words';
import type { Provider } from '../terraform/provider-address';
import type { Failure } from './outcome';
import { REPLAY_RULES } from './rules';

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
  /** The patch from `--via`. It replaces a rule's own patch. */
  readonly patch?: Patch;
}

/** `expected` are the rules' findings for this instance. Returns them updated, with a new finding if none matched. */
export function withFailure(
  expected: readonly TracedFinding[],
  found: FailedInstance,
  replayed: Replayed,
): TracedFinding[] {
  const { instance, failure, isInferred, patch } = found;
  const providerOutput = replayed.showOutput ? failure.output : undefined;
  const same = expected.filter((traced) => isSameFault(traced, failure));
  if (same.length > 0) {
    return expected.map((traced) => {
      if (!same.includes(traced)) return traced;
      const chosen = patch ? (traced === same[0] ? patch : undefined) : traced.patch;
      // An instance that was not run confirms nothing.
      const confirmation = isInferred ? {} : ({ severity: 'error', confirmed: true, providerOutput } as const);
      const finding: Finding = { ...traced.finding, ...confirmation, fix: fixOf(chosen) };
      return { ...traced, finding, patch: chosen, failedReplay: true };
    });
  }
  const rule = REPLAY_RULES[failure.kind];
  const where = failure.frames?.length ? `, in ${failure.frames.join(', called from ')}` : '';
  const own = findingOf(rule, instance, failure.path ?? [], replayed, patch, {
    severity: failure.isDoubtful || isInferred ? 'warning' : 'error',
    message: sentences(
      isInferred ? 'This instance was not run. The provider panicked on others that look like it.' : rule.message,
      `With ${replayed.name}: ${failure.title}${where}.`,
      failure.isDoubtful &&
        'A real plan may pass, because the nil pointer may be the client, which replay does not configure.',
    ),
    detail: failure.hint,
    providerOutput,
  });
  return [...expected, { ...own, failedReplay: true }];
}

export function withChanges(
  expected: readonly TracedFinding[],
  instance: Instance,
  names: readonly string[],
  replayed: Replayed,
): TracedFinding[] {
  const isExpected = ({ rule, finding }: TracedFinding): boolean =>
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
    ...names.map((name) => findingOf(rule, instance, [name], replayed, undefined, { severity: 'warning', message })),
  ];
}

function isSameFault({ rule, draft, finding }: TracedFinding, { kind, path = [], output = '' }: Failure): boolean {
  if (rule.kind === 'core') return false;
  const text = output.replace(/\s+/g, ' ');
  if (rule.signatures?.some((texts) => texts.every((part) => text.includes(part)))) return true;
  const isSameEffect = (draft.effect ?? rule.effect) === (kind === 'panic' ? 'panic' : 'error');
  const [expected, actual] = [finding.path[0], path[0]];
  return (
    finding.severity !== 'info' &&
    isSameEffect &&
    (expected === undefined || actual === undefined || expected === actual)
  );
}

function findingOf(
  rule: RuleInfo,
  subject: Instance,
  path: Path,
  { provider, ranges }: Replayed,
  patch: Patch | undefined,
  details: Pick<Finding, 'severity' | 'message' | 'detail' | 'providerOutput'>,
): TracedFinding {
  const { address, deposed } = subject;
  const finding = {
    rule: rule.id,
    title: rule.title,
    address,
    deposed,
    path,
    ...details,
    advice: rule.advice,
    fix: fixOf(patch),
  };
  return { finding, rule, draft: { subject, path }, subject, provider, ranges, patch };
}
