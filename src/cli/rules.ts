import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Command, Option } from 'commander';
import { Catalogue } from '../checkers/catalogue';
import { DEPTH_RULES } from '../commands/conclude';
import { testRule } from '../commands/rule-tester';
import { configuredRuleFolders } from '../policy/policy';
import { renderRule, renderRuleList } from '../report/rule-text';
import type { Rule, RuleInfo } from '../rules/rule';
import { scaffoldRule } from '../rules/scaffold';
import { DoctorError } from '../support/errors';
import { oneLine, shellWord } from '../support/quote';
import { lookOf, print } from './console';
import { withExamples } from './examples';
import { withRuleFlags } from './flags/shared';

interface RulesFlags {
  readonly rules?: string[];
  readonly config?: string;
  readonly format: 'text' | 'json';
  readonly new?: boolean;
  readonly test?: boolean;
  readonly update?: boolean;
  readonly fixtures?: string;
}

const EXAMPLES = [
  'tfdoctor rules aws                                    # lists the rules for one provider',
  'tfdoctor rules helm/release-v0                        # shows the cause, the cure and the evidence',
  'tfdoctor rules --new acme/null-size --rules my-rules  # starts a rule of your own',
];

export function defineRules(command: Command): void {
  withRuleFlags(withExamples(command, EXAMPLES))
    .argument('[id]', "a rule's id, or a provider's type for all of its rules")
    .addOption(new Option('--format <name>', 'the format to print').choices(['text', 'json']).default('text'))
    .optionsGroup('Writing rules:')
    .addOption(new Option('--new', 'write a rule with this id, and its fixtures, into --rules').conflicts('test'))
    .option('--test', 'run the rules against their fixtures')
    .option('--update', "with --test, write each patch's result as repaired.tfstate")
    .option('--fixtures <dir>', 'where the fixtures are (default: fixtures/ in the first folder of rules)')
    .action(rules);
}

async function rules(id: string | undefined, flags: RulesFlags): Promise<void> {
  const folders = [...(flags.rules ?? []), ...(await configuredRuleFolders(flags.config))];
  const [folder] = folders;
  const fixtures = flags.fixtures ?? (folder && join(folder, 'fixtures'));
  if (flags.new) {
    if (!id || !folder || !fixtures) throw new DoctorError('--new needs an id and --rules DIR.');
    const files = scaffoldRule(id, folder, fixtures).map((file) => `Wrote ${oneLine(file)}\n`);
    return print(`${files.join('')}Edit them, then run: tfdoctor rules --test --rules ${oneLine(shellWord(folder))}\n`);
  }
  const catalogue = await Catalogue.open(flags.test ? (flags.rules ?? folders) : folders);
  // With only --fixtures, the built-in rules are tested.
  const testsOwn = flags.rules || !flags.fixtures;
  const all = flags.test && testsOwn ? catalogue.userRules : await catalogue.all();
  const isChosen = (rule: RuleInfo): boolean => !id || rule.id === id || rule.id.startsWith(`${id}/`);
  const chosen = [...all, ...(flags.test ? [] : DEPTH_RULES)].filter(isChosen);
  if (flags.test && !fixtures) throw new DoctorError('--test needs --rules DIR.');
  if (chosen.length === 0)
    throw new DoctorError(
      id ? `there is no rule ${id}. \`tfdoctor rules\` lists them all.` : `there are no rules in ${folder}.`,
    );
  if (flags.test && fixtures) return test(all.filter(isChosen), fixtures, catalogue, flags.update);
  if (flags.format === 'json') return print(`${JSON.stringify({ rules: chosen }, null, 2)}\n`);
  const exact = chosen.find((rule) => rule.id === id);
  print(exact ? renderRule(exact, lookOf(1)) : renderRuleList(chosen, lookOf(1)));
}

async function test(chosen: readonly Rule[], fixtures: string, catalogue: Catalogue, update = false): Promise<void> {
  let failed = 0;
  for (const rule of chosen) {
    const folder = join(fixtures, rule.id);
    let { problems, repaired } = await testRule(rule, folder, catalogue);
    if (update && repaired) {
      writeFileSync(join(folder, 'repaired.tfstate'), repaired);
      ({ problems } = await testRule(rule, folder, catalogue));
    }
    if (problems.length > 0) failed++;
    print(problems.map((problem) => `${rule.id}: ${oneLine(problem)}\n`).join(''));
  }
  print(`${chosen.length - failed} passed, ${failed} failed\n`);
  if (failed > 0) process.exitCode = 2;
}
