import type { Command } from 'commander';
import { type PlanOptions, plan } from '../commands/plan';
import { DoctorError } from '../support/errors';
import { tuneEngineFor } from './engine';
import { withExamples } from './examples';
import { withAccessFlags } from './flags/access';
import { type CheckFlags, checkOptions, inputsOf } from './flags/check';
import { withOutputFlags } from './flags/output';
import { withRuleFlags } from './flags/shared';
import { parsePositive, parseSeconds, repeatable } from './flags/values';
import { emitReport } from './output';

const SIDE_EFFECTS = `
This is a real plan: it uses your credentials, takes the state's lock, and has the side effects of any plan.
It never saves a plan.`;

const EXAMPLES = [
  'tfdoctor plan                          # names the instances that crash the provider',
  'tfdoctor plan --provider aws@6         # shows what aws 6 changes, without touching the lock file',
  'tfdoctor plan --shrink -- -lock=false  # finds the attribute too, and passes an argument to Terraform',
];

export function definePlan(command: Command): void {
  command
    .usage('[options] [root] [-- terraform plan arguments]')
    .argument('[root]', "a root module's or a Terragrunt unit's directory (default: .)")
    .allowExcessArguments()
    .optionsGroup('What to plan with:')
    .option(
      '--provider <source@version>',
      'plan with this version too, and report what it changes; repeatable',
      repeatable,
    )
    .option('--from <source@version>', 'the version before the bump; repeatable (default: the lock file)', repeatable)
    .option('--find-release', 'try other releases until the nearest clear one is found')
    .option('--plugin-dir <dir>', 'take providers from here, and download none; repeatable', repeatable)
    .option('--baseline <file>', 'leave out the findings that this file lists');
  withRuleFlags(command)
    .optionsGroup('After a crash:')
    .option('--shrink', 'find the attribute that causes it, by repeating the call with other values')
    .option('--crash-report <dir>', "write a report for the provider's maintainers, without your values")
    .option('--call-timeout <duration>', 'treat a call that takes longer than this as hung (default: 5m)', parseSeconds)
    .option(
      '--max-restarts <n>',
      'restart a provider at most this often; it logs in again each time (default: 200)',
      parsePositive,
    )
    .option('--show-provider-output', 'print all that a failing provider said, which may quote secrets');
  withExamples(command.addHelpText('after', SIDE_EFFECTS), EXAMPLES);
  withOutputFlags(withAccessFlags(command)).action((_root, flags: CheckFlags & PlanOptions) => {
    // commander drops the `--`, and puts what follows it among the arguments.
    const args = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
    const [root = flags.root, ...others] = command.args.slice(0, command.args.length - args.length);
    if (others.length > 0) throw new DoctorError("plan takes one root. Terraform's own arguments go after `--`.");
    const options = { ...checkOptions([], flags), onRead: tuneEngineFor };
    return emitReport(flags, inputsOf(options), () => plan({ ...options, root, args }));
  });
}
