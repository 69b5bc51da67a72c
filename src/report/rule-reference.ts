import { PLAN_RULES } from '../plan/rules';
import { REPLAY_RULES } from '../replay/rules';
import type { RuleInfo } from '../rules/rule';
import { groupBy } from '../support/collections';
import { count } from '../support/words';
import { prose } from './markdown-text';
import { BASES, countByBasis, describeVersions } from './rule-text';

const groupOf = ({ id }: RuleInfo): string => id.split('/')[0] as string;

export function renderRuleReference(rules: readonly RuleInfo[]): string {
  const groups = groupBy([...rules, ...Object.values(REPLAY_RULES), ...Object.values(PLAN_RULES)], groupOf);
  const providers = [...groups].filter(([, [{ kind }]]) => kind === 'provider');
  return [
    '# Rules',
    '<!-- Written by `npm run docs`. -->',
    `${countByBasis(rules)} They cover the state file itself and ${count(providers.length, 'provider')}. \`tfdoctor rules ID\` prints a rule's cause, cure and evidence in full.`,
    'The versions of a `core` rule are those of Terraform. The `replay` and `plan` findings come from running the provider, and are not counted.',
    ...[...groups].map(
      ([name, members]) =>
        `## ${name}\n\n| Rule | Fault | Versions | Effect | Evidence |\n|---|---|---|---|---|\n${members.map(row).join('\n')}`,
    ),
  ]
    .join('\n\n')
    .concat('\n');
}

function row(rule: RuleInfo): string {
  const { id, title, effect, evidence } = rule;
  const basis = evidence.links[0] ? `[${BASES[evidence.basis]}](${evidence.links[0]})` : BASES[evidence.basis];
  return `| \`${id}\` | ${prose(title)} | ${prose(describeVersions(rule))} | ${effect} | ${basis} |`;
}
