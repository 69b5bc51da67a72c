import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Shard } from '../../roots/selection';
import { parsePositive, repeatable } from './values';

function parseShard(value: string): Shard {
  const [index = 0, count = 0] = /^\d+\/\d+$/.test(value) ? value.split('/').map(Number) : [];
  if (index < 1 || index > count) throw new InvalidArgumentError('Expected I/N, with I from 1 to N.');
  return { index, count };
}

export const withSelectionFlags = (command: Command): Command =>
  command
    .optionsGroup('Working on many roots:')
    .addOption(new Option('--all-workspaces', 'include every workspace of each root').conflicts('workspace'))
    .option('--recursive', 'find every root module under the targets')
    .option('--exclude <glob>', 'leave out these directories; a leading "!" brings them back; repeatable', repeatable)
    .option(
      '--changed-since <revision>',
      'take only the roots with a provider bump since this git revision, and report only new findings',
    )
    .option('--shard <i/n>', 'take only this share of the roots, such as 2/4', parseShard)
    .option('--concurrency <n>', 'work on this many roots at once (default: 8)', parsePositive);
