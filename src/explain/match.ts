// Which rules a log is about. A signature is not enough: the log must not point at another provider or type.

import { rangesFor, standingOf } from '../rules/ranges';
import type { RuleInfo } from '../rules/rule';
import { remember, unique } from '../support/collections';
import type { Version } from '../terraform/version';
import type { LogFacts } from './log-facts';
import { type LoggedError, squash } from './logged-errors';

export interface LogMatch {
  readonly rule: RuleInfo;
  /** The rule's provider, as `namespace/type`. */
  readonly provider: string | undefined;
  readonly version: Version | undefined;
  /** False if the log's version is not one that the rule knows to be affected. */
  readonly isInRange: boolean;
  /** The instances that the log itself blames. */
  readonly addresses: readonly string[];
  /** The errors that hold one of the rule's signatures. */
  readonly errors: readonly LoggedError[];
}

const typeOf = (source: string): string => source.split('/').at(-1) as string;

/** Returns the best match first. */
export function matchRules(rules: readonly RuleInfo[], facts: LogFacts): LogMatch[] {
  const found = new Map<string, boolean>();
  const isLogged = (text: string): boolean => remember(found, text, () => facts.squashed.includes(text));
  const scored = rules.flatMap((rule) => matchRule(rule, facts, isLogged) ?? []).sort((a, b) => b.score - a.score);
  // A rule that does not cover the log's version is named only if no other rule matches.
  return scored.filter(({ isInRange }) => isInRange || !scored[0]?.isInRange);
}

function matchRule(
  rule: RuleInfo,
  facts: LogFacts,
  isLogged: (text: string) => boolean,
): (LogMatch & { score: number }) | undefined {
  const signatures = (rule.signatures ?? []).map((texts) => texts.map(squash)).filter((texts) => texts.every(isLogged));
  if (signatures.length === 0) return undefined;
  const named = rule.providers.filter((source) => facts.providers.has(typeOf(source)));
  const isSpelledOut = (source: string): boolean =>
    isLogged(source) || isLogged(source.replace('/', '/terraform-provider-'));
  const provider = named.find(isSpelledOut) ?? named[0] ?? rule.providers[0];
  const errors = facts.errors.filter(({ squashed }) =>
    signatures.some((texts) => texts.every((text) => squashed.includes(text))),
  );
  const blamed = errors.filter(({ type }) => type !== undefined);
  const isOwnType = (type = ''): boolean =>
    rule.types?.includes(type) ?? (!provider || type.startsWith(`${typeOf(provider).replace(/-(beta|alpha)$/, '')}_`));
  const own = blamed.filter(({ type }) => isOwnType(type));
  const hasCrashed = rule.providers.some((source) => facts.crashed.includes(typeOf(source)));
  if (blamed.length > 0 && own.length === 0) return undefined;
  if (provider && own.length === 0 && facts.crashed.length > 0 && !hasCrashed) return undefined;

  const version = provider ? facts.providers.get(typeOf(provider)) : undefined;
  const ranges = rangesFor(rule.versions, provider);
  const isInRange = !ranges || ['affected', 'near', 'untested', 'unknown'].includes(standingOf(version, ranges));
  const support = Number(isInRange) * 4 + Number(own.length > 0 || hasCrashed) * 2 + Number(named.length > 0);
  const score = support * 1000 + Math.max(...signatures.map((texts) => texts.join('').length));
  const replaced = rule.effect === 'replace' ? facts.replacements.filter(({ type }) => isOwnType(type)) : [];
  const addresses = unique([...own, ...replaced].map(({ address }) => address as string));
  return { rule, provider, version, isInRange, addresses, errors, score };
}
