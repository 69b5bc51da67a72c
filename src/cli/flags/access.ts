import type { Command } from 'commander';
import { parseSeconds, repeatable } from './values';

export const withAccessFlags = (command: Command): Command =>
  command
    .optionsGroup('Finding the state:')
    .option('--root <dir>', 'where the lock file and configuration of a file or - are')
    .option('--workspace <name>', 'default: the selected one')
    .option('--allow-new-workspace', 'a workspace that does not exist has no state yet, and is no error')
    .option('--binary <name>', 'terraform, tofu or terragrunt; default: what the root implies')
    .option('--init', 'go by the configuration, whatever an earlier init chose')
    .option('--backend-config <setting>', 'as for terraform init; repeatable', repeatable)
    .option('--var <name=value>', "as for Terraform's -var; repeatable", repeatable)
    .option('--var-file <file>', "as for Terraform's -var-file; repeatable", repeatable);

export const withWriteFlags = (command: Command): Command =>
  command
    .option('--lock-timeout <duration>', 'how long to wait for a held lock', parseSeconds)
    .option('--allow-unguarded-write', 'write even if the state must be encoded again, or has no lock')
    .option('--backup-dir <dir>', 'where backups go');
