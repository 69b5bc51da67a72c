import { type Command, Option } from 'commander';
import { check } from '../commands/check';
import { type CheckFlags, checkOptions, withCheckFlags } from './flags';
import { emitReport } from './output';

export function defineCheck(command: Command): void {
  withCheckFlags(command)
    .option('--baseline <file>', 'leave out the findings that this file lists')
    .addOption(
      new Option('--write-baseline <file>', 'record the findings in this file')
        .conflicts(['baseline', 'changedSince'])
        .implies({ failOn: 'never' }),
    )
    .action((targets: string[], flags: CheckFlags) => emitReport(flags, () => check(checkOptions(targets, flags))));
}
