// The options that several commands share.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { CheckOptions } from '../commands/options';
import type { Shard } from '../diagnose/report';
import { FORMATS, type Format } from '../report/formats';
import { readInput, showProgress } from './console';
import { tuneEngineFor } from './engine';
import { isTextOnly, type OutputFlags } from './output';

export const repeatable = (value: string, previous: string[] = []): string[] => [...previous, value];

function parseOutput(value: string, previous: OutputFlags['output'] = []): OutputFlags['output'] {
  const [, format = '', file = ''] = /^([^=]*)=(.+)$/s.exec(value) ?? [];
  if (!Object.hasOwn(FORMATS, format)) {
    throw new InvalidArgumentError(`Expected NAME=FILE, where NAME is one of ${Object.keys(FORMATS).join(', ')}.`);
  }
  if (/\.tfstate(\.backup)?$/.test(file)) throw new InvalidArgumentError('A report must not be written over a state.');
  return [...previous, { format: format as Format, file }];
}

export function parseSeconds(value: string): number {
  const [, amount, unit = 's'] = /^(\d+(?:\.\d+)?)(ms|s|m|h)?$/.exec(value) ?? [];
  if (!amount) throw new InvalidArgumentError('Expected a duration such as 30s or 5m.');
  return Number(amount) * ({ ms: 0.001, s: 1, m: 60, h: 3600 }[unit] as number);
}

function parsePositive(value: string): number {
  if (!/^[1-9]\d*$/.test(value)) throw new InvalidArgumentError('Expected a whole number above 0.');
  return Number(value);
}

function parseShard(value: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(value) ? value.split('/').map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Expected I/N, with I from 1 to N.');
  return { index, count };
}

export const withOutputFlags = (command: Command): Command =>
  command
    .optionsGroup('Output:')
    .addOption(new Option('--format <name>', 'what to print').choices(Object.keys(FORMATS)).default('text'))
    .option('--output <name=file>', 'also write a report to a file; repeatable', parseOutput)
    .addOption(
      new Option('--fail-on <severity>', 'exit 2 from this severity up')
        .choices(['error', 'warning', 'never'])
        .default('warning'),
    )
    .option('--require-coverage', 'exit 1 if a state is missing, a version unknown, or an instance not replayed')
    .option('--verbose', 'list every instance');

export const withAccessFlags = (command: Command): Command =>
  command
    .optionsGroup('Finding the state:')
    .option('--root <dir>', 'where the lock file and configuration of a file or - are')
    .option('--workspace <name>', 'default: the selected one')
    .option('--binary <name>', 'terraform, tofu or terragrunt; default: what the root implies')
    .option('--init', 'initialise the backend in a scratch directory, as on a fresh clone')
    .option('--backend-config <setting>', 'as for terraform init; repeatable', repeatable);

export const withWriteFlags = (command: Command): Command =>
  command
    .option('--lock-timeout <duration>', 'how long to wait for a held lock', parseSeconds)
    .option('--backup-dir <dir>', 'where backups go');

export function withCheckFlags(command: Command): Command {
  command
    .argument('[target...]', "state files, root modules' directories, or - for standard input (default: .)")
    .optionsGroup('What to judge with:')
    .option('--provider <source@version>', 'the version to judge; repeatable (default: the lock file)', repeatable)
    .option('--terraform-version <version>', 'the Terraform version that will read the state')
    .option('--plan <file>', 'output of terraform show -json PLAN')
    .option('--inventory <file>', 'what exists live; repeatable', repeatable)
    .option('--rules <dir>', 'your own rules; repeatable', repeatable)
    .option('--config <file>', 'default: the nearest .tfdoctor.yaml')
    .optionsGroup('Replay:')
    .option('--replay', 'also run each instance through the real provider')
    .option('--plugin-dir <dir>', 'take providers from here, and download none; repeatable', repeatable)
    .option(
      '--replay-timeout <duration>',
      'how long the provider may take over one instance (default: 30s)',
      parseSeconds,
    )
    .option('--show-provider-output', 'print all that a failing provider said, which may quote secrets');
  withAccessFlags(command)
    .addOption(new Option('--all-workspaces', 'every workspace of each root').conflicts('workspace'))
    .option('--recursive', 'every root module under the targets')
    .option('--exclude <glob>', 'directories to leave out; repeatable', repeatable)
    .option(
      '--changed-since <revision>',
      'the roots whose provider versions changed since then, and only what that brings',
    )
    .option('--shard <i/n>', 'this share of the roots, such as 2/4', parseShard)
    .option('--concurrency <n>', 'roots to work on at once (default: 8)', parsePositive);
  return withOutputFlags(command);
}

export type CheckFlags = OutputFlags &
  Omit<CheckOptions, 'providers' | 'inventories' | 'pluginDirs'> & {
    readonly provider?: string[];
    readonly inventory?: string[];
    readonly pluginDir?: string[];
  };

export const checkOptions = <T extends CheckFlags>(targets: string[], flags: T): T & CheckOptions => ({
  ...flags,
  targets,
  providers: flags.provider,
  inventories: flags.inventory,
  pluginDirs: flags.pluginDir,
  brief: isTextOnly(flags),
  input: readInput,
  env: process.env,
  onProgress: showProgress,
  onRead: tuneEngineFor,
});
