import { type Command, Option } from 'commander';
import { check } from '../commands/check';
import { withExamples } from './examples';
import { type CheckFlags, checkOptions, inputsOf, withCheckFlags } from './flags/check';
import { emitReport } from './output';
import { refuseOverwrite } from './output-paths';

export function defineCheck(command: Command): void {
  withExamples(command, [
    'tfdoctor check --provider aws@6 --forecast             # what would this bump break?',
    'tfdoctor check --changed-since origin/main --forecast  # in a pull request',
    'tfdoctor check --recursive                             # every root, as it is locked',
  ]);
  withCheckFlags(command)
    .option('--baseline <file>', 'leave out the findings that this file lists')
    .addOption(
      new Option('--write-baseline <file>', 'record the findings in this file')
        .conflicts(['baseline', 'changedSince'])
        .implies({ failOn: 'never' }),
    )
    .action((targets: string[], flags: CheckFlags) => {
      const options = checkOptions(targets, flags);
      const { writeBaseline } = options;
      if (writeBaseline) refuseOverwrite(writeBaseline, inputsOf(options));
      return emitReport(flags, [...inputsOf(options), ...(writeBaseline ? [writeBaseline] : [])], () => check(options));
    });
}
