import type { Command } from 'commander';
import { parseSeconds, repeatable } from './values';

export const withAccessFlags = (command: Command): Command =>
  command
    .optionsGroup('Finding the state:')
    .option('--root <dir>', 'the root module that a state file or standard input belongs to')
    .option('--workspace <name>', 'the workspace to read (default: the selected one)')
    .option('--allow-new-workspace', 'treat a workspace that does not exist as having no state yet')
    .option('--binary <name>', 'run terraform, tofu or terragrunt (default: the one that the root uses)')
    .option('--init', 'ignore an earlier init, and allow a new one, which may create an empty state')
    .option('--backend-config <setting>', 'a backend setting as NAME=VALUE, or a file of them; repeatable', repeatable)
    .optionsGroup('Input variables:')
    .option('--var <name=value>', 'set an input variable; repeatable', repeatable)
    .option('--var-file <file>', 'set input variables from a file; repeatable', repeatable);

export const withWriteFlags = (command: Command): Command =>
  command
    .option('--lock-timeout <duration>', 'wait this long for a locked state, such as 5m', parseSeconds)
    .option('--allow-unguarded-write', 'write even if the backend has no lock, or Terraform must rewrite the state')
    .option('--backup-dir <dir>', 'keep the backups in this directory');
