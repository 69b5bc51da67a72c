import { type Command, Option } from 'commander';
import { type FixOptions, fix, planFixes } from '../commands/fix';
import type { Report } from '../diagnose/report';
import { DoctorError } from '../support/errors';
import { hasTerminal } from './console';
import { withExamples } from './examples';
import { withWriteFlags } from './flags/access';
import { type CheckFlags, checkOptions, inputsOf, withCheckFlags } from './flags/check';
import { repeatable } from './flags/values';
import { emitReport } from './output';

type FixFlags = CheckFlags & Pick<FixOptions, 'unsafe' | 'only' | 'dryRun' | 'writeTo'> & { readonly yes?: boolean };

export function defineFix(command: Command): void {
  withExamples(command, [
    'tfdoctor fix                                 # asks about each patch',
    'tfdoctor fix --provider aws@6.0.0 --dry-run  # shows the patches for a bump',
    'tfdoctor fix --recursive --yes               # applies the safe ones everywhere',
  ]);
  command
    .optionsGroup('Repair:')
    .option('--yes', 'apply the safe patches without asking')
    .option('--unsafe', 'with --yes, apply the unsafe ones too')
    .option('--dry-run', 'show the patches and write nothing')
    .option('--only <rule>', "apply only this rule's patches; repeatable", repeatable)
    .option(
      '--via <source@version>',
      "repair by running this skipped release's state upgrade; implies --replay; repeatable",
      repeatable,
    )
    .addOption(new Option('--write-to <file>', 'save the repaired state as a new file instead').conflicts('dryRun'));
  withCheckFlags(withWriteFlags(command)).action((targets: string[], flags: FixFlags) => {
    const options = checkOptions(targets, flags);
    const inputs = [...inputsOf(options), ...(flags.writeTo ? [flags.writeTo] : [])];
    return emitReport(flags, inputs, () => repair(options));
  });
}

async function repair(options: FixFlags & FixOptions): Promise<Report> {
  if (options.dryRun) {
    // A dry run shows every patch. With --yes, it shows only those that the same command would apply.
    const plan = await planFixes({ ...options, unsafe: options.unsafe || !options.yes });
    plan.discard();
    return plan.report;
  }
  if (options.yes) return fix({ ...options, recover: () => true });
  if (!hasTerminal())
    throw new DoctorError('there is no terminal to ask on. Pass --yes to apply the safe patches, or --dry-run.');

  const { Interview, confirm, confirmUnguardedWrite } = await import('./prompts');
  const interview = new Interview();
  const plan = await planFixes({
    ...options,
    confirmUnguardedWrite,
    decide: (offer) => interview.decide(offer),
    recover: (source) => confirm(`${source} was left half written by an interrupted repair. Put its backup back?`),
  });
  if (await interview.mayWrite()) return plan.apply();
  plan.discard();
  return { ...plan.report, targets: plan.report.targets.map((target) => ({ ...target, patched: undefined })) };
}
