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
    .addOption(new Option('--all-workspaces', 'every workspace of each root').conflicts('workspace'))
    .option('--recursive', 'every root module under the targets')
    .option('--exclude <glob>', 'directories to leave out, or with "!" to bring back; repeatable', repeatable)
    .option(
      '--changed-since <revision>',
      'the roots whose provider versions changed since then, and only what that brings',
    )
    .option('--shard <i/n>', 'this share of the roots, such as 2/4', parseShard)
    .option('--concurrency <n>', 'roots to work on at once (default: 8)', parsePositive);
