import { type Command, InvalidArgumentError, Option } from 'commander';
import { FORMATS, type Format } from '../../report/formats';
import type { OutputFlags } from '../output';

function parseOutput(value: string, previous: OutputFlags['output'] = []): OutputFlags['output'] {
  const [, format = '', file = ''] = /^([^=]*)=(.+)$/s.exec(value) ?? [];
  if (!Object.hasOwn(FORMATS, format)) {
    throw new InvalidArgumentError(`Expected NAME=FILE, where NAME is one of ${Object.keys(FORMATS).join(', ')}.`);
  }
  return [...previous, { format: format as Format, file }];
}

export const withOutputFlags = (command: Command): Command =>
  command
    .optionsGroup('Output:')
    .addOption(new Option('--format <name>', 'the format to print').choices(Object.keys(FORMATS)).default('text'))
    .option('--output <name=file>', 'also write the report in this format to a file; repeatable', parseOutput)
    .addOption(
      new Option('--fail-on <severity>', 'exit 2 if a finding is at least this severe')
        .choices(['error', 'warning', 'never'])
        .default('warning'),
    )
    .option('--require-coverage', 'exit 1 if a state, a version, a workspace or an instance was not examined')
    .option('--verbose', 'list every root and instance, and give notes in full')
    .option('--comment [name]', 'in CI, keep the report in one comment on the pull request');
