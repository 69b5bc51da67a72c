import { describeRange } from '../rules/ranges';
import type { Basis, RuleInfo } from '../rules/rule';
import { oneLine } from '../support/quote';
import { count, listOf, sentences } from '../support/words';
import { type Look, wrap } from './terminal';

export const BASES: Record<Basis, string> = {
  reproduced: 'reproduced',
  source: 'read from source',
  reported: 'only reported',
};

export const describeVersions = ({ versions }: RuleInfo): string =>
  versions
    ?.map((range) => sentences(range.provider, describeRange(range), range.last && '(later ones are untested)'))
    .join('; ') ?? 'any';

export function countByBasis(rules: readonly RuleInfo[]): string {
  const counts = Object.entries(BASES).map(
    ([basis, words]) => `${rules.filter((rule) => rule.evidence.basis === basis).length} ${words}`,
  );
  return `${count(rules.length, 'rule')}: ${listOf(counts)}.`;
}

export function renderRuleList(rules: readonly RuleInfo[], { paint }: Look): string {
  const width = Math.max(...rules.map(({ id }) => id.length));
  const lines = rules.map(({ id, title }) => `${paint('bold', id.padEnd(width))}  ${oneLine(title)}`);
  return `${lines.join('\n')}\n\n${countByBasis(rules)}\n`;
}

export function renderRule(rule: RuleInfo, look: Look): string {
  const { id, title, providers, types, via, effect, message, advice, evidence } = rule;
  const facts = [
    providers.length > 0 && `Provider: ${providers.join(', ')}`,
    types && `Types: ${listOf(types, 12)}`,
    `Versions: ${describeVersions(rule)}`,
    via && `Pass through: ${via}`,
    `Effect: ${effect}. ${message}`,
    `What to do: ${advice}`,
    `Evidence: ${BASES[evidence.basis]}. ${evidence.note}`,
    ...evidence.links,
  ];
  const lines = facts.flatMap((fact) => (fact ? wrap(fact, look) : []));
  return `${look.paint('bold', oneLine(title))} ${look.paint('dim', `[${id}]`)}\n${lines.join('\n')}\n`;
}
