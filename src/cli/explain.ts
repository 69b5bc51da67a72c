import { type Command, Option } from 'commander';
import { type ExplainOptions, explain } from '../commands/explain';
import { renderExplanation } from '../report/explanation';
import { attempt, DoctorError } from '../support/errors';
import { decodeText, readText } from '../support/text';
import { complain, lookOf, print, readInput } from './console';
import { withExamples } from './examples';
import { withAccessFlags } from './flags/access';
import { withEvidenceFlags, withRuleFlags } from './flags/shared';

type ExplainFlags = Omit<ExplainOptions, 'log'> & { readonly format: 'text' | 'json'; readonly inventory?: string[] };

export function defineExplain(command: Command): void {
  command.addHelpText('after', '\nExit status: 0 no rule matches, 2 a rule matches, 1 could not run.');
  withExamples(command, ['tfdoctor explain plan.log --state .', 'terraform plan 2>&1 | tfdoctor explain -']);
  command
    .argument('<log>', 'a crash or error log, or - for standard input')
    .option('--state <target>', 'look for the guilty instances in this state file or root module')
    .addOption(new Option('--format <name>', 'the format to print').choices(['text', 'json']).default('text'));
  withAccessFlags(withRuleFlags(withEvidenceFlags(command))).action(async (file: string, flags: ExplainFlags) => {
    if (file === '-' && flags.state === '-')
      throw new DoctorError('the log and the state cannot both come from standard input.');
    const piped = file === '-' ? await readInput() : undefined;
    const log = piped ? attempt('read standard input', () => decodeText(piped)) : readText(file);
    const explanation = await explain({
      ...flags,
      log,
      inventories: flags.inventory,
      input: readInput,
      env: process.env,
    });
    const { matches, errors = [] } = explanation;
    for (const error of errors) complain(error);
    const hasState = flags.state !== undefined && errors.length === 0;
    print(
      flags.format === 'json'
        ? `${JSON.stringify(explanation, null, 2)}\n`
        : renderExplanation(explanation, hasState, lookOf(1)),
    );
    process.exitCode = errors.length > 0 ? 1 : matches.length > 0 ? 2 : 0;
  });
}
