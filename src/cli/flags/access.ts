import type { Command } from 'commander';
import { parseSeconds, repeatable } from './values';

export const withAccessFlags = (command: Command): Command =>
  command
    .optionsGroup('Finding the state:')
    .option('--root <dir>', 'where the lock file and configuration of a file or - are')
    .option('--workspace <name>', 'default: the selected one')
    .option('--binary <name>', 'terraform, tofu or terragrunt; default: what the root implies')
    .option('--init', 'initialise the backend in a scratch directory, as on a fresh clone')
    .option('--backend-config <setting>', 'as for terraform init; repeatable', repeatable)
    .option('--var <name=value>', "as for Terraform's -var; repeatable", repeatable)
    .option('--var-file <file>', "as for Terraform's -var-file; repeatable", repeatable);

export const withWriteFlags = (command: Command): Command =>
  command
    .option('--lock-timeout <duration>', 'how long to wait for a held lock', parseSeconds)
    .option('--backup-dir <dir>', 'where backups go');
