// Joins what a plan showed with what the rules and replay found, so that one fault is reported once.
import type { Examination } from '../diagnose/diagnose';
import type { Finding } from '../diagnose/report';
import type { TracedFinding } from '../diagnose/traced-finding';
import type { RuleInfo } from '../rules/rule';
import type { Instance } from '../state/model';
import { instancesOf } from '../state/selection';
import { groupBy } from '../support/collections';
import { listOf, sentences } from '../support/words';
import { displayName, isSameProvider, type Provider } from '../terraform/provider-address';
import type { Difference } from './compare';
import { type Change, type Failure, isRemark, withoutKeys } from './outcome';
import { PLAN_RULES } from './rules';

const MAY_HIDE = 'Replacements may hide behind this error, so run again once it is gone.';
const FOLLOWS_ANOTHER = 'This follows from another change in the plan. Deal with that one, and this one goes too.';

type Wording = Pick<Finding, 'severity' | 'message' | 'path' | 'detail' | 'providerOutput'> &
  Partial<Pick<Finding, 'title' | 'advice'>>;

/** The examination's findings as they now stand, followed by the plan's own. */
export function withPlanFindings(
  { state, findings, providers }: Examination,
  { changes, failures }: Pick<Difference, 'changes' | 'failures'>,
  showOutput = false,
): TracedFinding[] {
  const current = instancesOf(state).filter(({ deposed }) => !deposed);
  const instances = new Map(current.map((instance) => [instance.address, instance]));
  const expected = groupBy(findings, ({ finding }) => withoutKeys(finding.address));
  const confirmed = new Map<TracedFinding, Partial<Finding>>();
  const added: TracedFinding[] = [];

  const expectedAt = (address: string, isOfBlock = false): TracedFinding[] =>
    (expected.get(withoutKeys(address)) ?? []).filter(
      ({ finding, rule }) =>
        rule.kind !== 'core' &&
        !finding.deposed &&
        (isOfBlock || [address, withoutKeys(address)].includes(finding.address)),
    );
  const versionOf = (provider: Provider | undefined): string | undefined =>
    provider && providers.find((inUse) => isSameProvider(inUse.provider, provider))?.judged?.version.text;

  function add(rule: RuleInfo, source: Change | Failure, wording: Wording): void {
    const { address, location } = source;
    const subject = instances.get(address);
    const provider = source.provider ?? subject?.provider;
    const version = versionOf(provider);
    const message = sentences(wording.message, provider && version && `Seen with ${displayName(provider)} ${version}.`);
    added.push({
      finding: { rule: rule.id, title: rule.title, address, advice: rule.advice, fix: null, ...wording, message },
      rule,
      draft: { subject, path: wording.path, location },
      subject,
      provider,
      ranges: version && wording.severity === 'error' ? [{ introduced: version, last: version }] : [],
      patch: undefined,
      failedReplay: rule !== PLAN_RULES.invalid && wording.severity === 'error',
    });
  }

  for (const failure of failures) {
    const providerOutput = showOutput ? failure.output : undefined;
    // An invalid block is invalid for all its instances.
    const isOfBlock = failure.kind === 'invalid';
    const same = expectedAt(failure.address, isOfBlock).filter((traced) => isSameFailure(traced, failure));
    const line = isOfBlock && failure.location && `at ${failure.location.file}:${failure.location.line}`;
    for (const traced of same) {
      const detail = sentences(traced.finding.detail, line, line && failure.detail) || undefined;
      confirmed.set(traced, { severity: 'error', providerOutput, ...(line && { detail }), ...confirmed.get(traced) });
    }
    if (same.length === 0) add(PLAN_RULES[failure.kind], failure, { ...failureWording(failure), providerOutput });
  }
  const knockOns = knockOnsByCause(changes, instances);
  const followers = new Set([...knockOns.values()].flat());
  for (const change of changes) {
    if (change.action === 'create') continue;
    const follows = followers.has(change.address);
    const dragged = follows ? [] : (knockOns.get(withoutKeys(change.address)) ?? []);
    const drags = dragged.length > 0 && `It also changes or replaces ${listOf(dragged)}.`;
    const same = expectedAt(change.address).filter((traced) => isSameChange(traced, change));
    for (const traced of same) {
      const { severity, detail } = traced.finding;
      const raised = severity === 'info' ? 'warning' : severity;
      confirmed.set(traced, { severity: raised, detail: sentences(detail, drags) || undefined });
    }
    if (same.length > 0) continue;
    for (const wording of changeWordings(change, follows, PLAN_RULES[change.action].message, drags)) {
      add(PLAN_RULES[change.action], change, wording);
    }
  }

  const updated = findings.map((traced) => {
    const news = confirmed.get(traced);
    return news ? { ...traced, finding: { ...traced.finding, ...news, confirmed: true } } : traced;
  });
  return [...updated, ...added];
}

function isSameFailure({ rule, draft, finding, failedReplay }: TracedFinding, failure: Failure): boolean {
  if (isRemark(failure)) return false;
  const text = (failure.output ?? '').replace(/\s+/g, ' ');
  if (rule.signatures?.some((texts) => texts.every((part) => text.includes(part)))) return true;
  // What is wrong with a stored object does not make its configuration invalid.
  if (failure.kind === 'invalid' || finding.severity === 'info') return false;
  const isSameEffect = (draft.effect ?? rule.effect) === (failure.kind === 'panic' ? 'panic' : 'error');
  const [expected, actual] = [finding.path[0], failure.path[0]];
  return isSameEffect && (failedReplay || expected === undefined || actual === undefined || expected === actual);
}

function isSameChange({ rule, draft, finding }: TracedFinding, change: Change): boolean {
  const { action, attributes, doubt, isKnockOn } = change;
  if (doubt || isKnockOn || action !== 'replace' || (draft.effect ?? rule.effect) !== 'replace') return false;
  const [name] = finding.path;
  // Replay's own finding says only that a value changed. The plan says more, so it is reported too.
  return (
    rule.kind !== 'replay' && (name === undefined ? finding.severity !== 'info' : attributes.includes(String(name)))
  );
}

function failureWording(failure: Failure): Wording {
  const { kind, title, frames = [], path, detail, endsPlan } = failure;
  const { message } = PLAN_RULES[kind];
  const severity = isRemark(failure) ? 'info' : 'error';
  if (kind === 'invalid' || isRemark(failure)) {
    return { severity, path, message: sentences(message, endsPlan && MAY_HIDE), detail: sentences(title, detail) };
  }
  const where = frames.length > 0 ? `, in ${frames.join(', called from ')}` : '';
  return { severity, path, detail, message: sentences(message, `It says: ${title}${where}.`, endsPlan && MAY_HIDE) };
}

function changeWordings(change: Change, follows: boolean, message: string, drags: string | false): Wording[] {
  const { action, attributes, forcing, doubt } = change;
  if (doubt && action === 'update' && attributes.length > 0) {
    const title = 'The plan may change this object';
    return attributes.map((name) => ({ severity: 'info', title, path: [name], message: doubt }));
  }
  const [first, ...others] = action === 'replace' && forcing.length > 0 ? forcing : attributes;
  const detail = sentences(
    action === 'replace' && forcing.length > 0 && 'This forces the replacement.',
    others.length > 0 && `The same goes for ${listOf(others, 10)}.`,
    follows && 'Its value comes from another object that changes.',
    drags,
    change.detail,
  );
  return [
    {
      severity: doubt ? 'info' : 'warning',
      ...(doubt && { title: `The plan may ${action} this object` }),
      ...(follows && { advice: FOLLOWS_ANOTHER }),
      message: doubt ?? message,
      path: first === undefined ? [] : [first],
      detail: detail || undefined,
    },
  ];
}

/**
 * By the address of each resource that changes, without keys: the knock-on changes of the instances that depend on it.
 * A taint, a deleted block and `timestamp()` look like knock-ons too, but have no such cause.
 */
function knockOnsByCause(changes: readonly Change[], instances: ReadonlyMap<string, Instance>): Map<string, string[]> {
  const changing = new Set(changes.map(({ address }) => withoutKeys(address)));
  const links = changes
    .filter(({ isKnockOn, action }) => isKnockOn && action !== 'destroy')
    .flatMap(({ address }) => (instances.get(address)?.dependencies ?? []).map((cause) => ({ cause, address })))
    .filter(({ cause }) => changing.has(cause));
  const groups = groupBy(links, ({ cause }) => cause);
  return new Map([...groups].map(([cause, group]) => [cause, group.map(({ address }) => address)]));
}
