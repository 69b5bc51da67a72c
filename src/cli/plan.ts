import type { Command } from 'commander';
import { type PlanOptions, plan } from '../commands/plan';
import { DoctorError } from '../support/errors';
import { withAccessFlags } from './flags/access';
import { type CheckFlags, checkOptions, inputsOf } from './flags/check';
import { withOutputFlags } from './flags/output';
import { parsePositive, parseSeconds, repeatable } from './flags/values';
import { emitReport } from './output';

const EXAMPLES = `
This is a real plan: it uses your credentials, takes the state's lock, and has the side effects of any plan.
It never saves a plan.

Examples:
  tfdoctor plan                          name the instances that crash the provider
  tfdoctor plan --provider aws@6         show what aws 6 changes, without touching the lock file
  tfdoctor plan --shrink -- -lock=false  look for the attribute too, and pass an argument to Terraform`;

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
    .option('--from <source@version>', 'the old version; repeatable (default: the lock file)', repeatable)
    .option('--find-release', 'try other releases until the nearest clear one is found')
    .option('--plugin-dir <dir>', 'take providers from here, and download none; repeatable', repeatable)
    .option('--rules <dir>', 'your own rules; repeatable', repeatable)
    .option('--config <file>', 'default: the nearest .tfdoctor.yaml')
    .option('--baseline <file>', 'leave out the findings that this file lists')
    .optionsGroup('After a crash:')
    .option('--shrink', 'look for the attribute behind it, by repeating the call with other values')
    .option('--crash-report <dir>', 'write what a maintainer needs, without your values')
    .option('--call-timeout <duration>', 'a call that takes longer counts as hung (default: 5m)', parseSeconds)
    .option('--max-restarts <n>', 'of each provider in one plan; each logs in again (default: 200)', parsePositive)
    .option('--show-provider-output', 'print all that a failing provider said, which may quote secrets');
  withOutputFlags(withAccessFlags(command))
    .addHelpText('after', EXAMPLES)
    .action((_root, flags: CheckFlags & PlanOptions) => {
      // commander drops the `--`, and puts what follows it among the arguments.
      const args = process.argv.includes('--') ? process.argv.slice(process.argv.indexOf('--') + 1) : [];
      const [root = flags.root, ...others] = command.args.slice(0, command.args.length - args.length);
      if (others.length > 0) throw new DoctorError("plan takes one root. Terraform's own arguments go after `--`.");
      const options = checkOptions([], flags);
      return emitReport(flags, inputsOf(options), () => plan({ ...options, root, args }));
    });
}
