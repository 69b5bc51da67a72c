// Options that several commands take, so that each is described in the same words everywhere.
import type { Command } from 'commander';
import { repeatable } from './values';

export const withEvidenceFlags = (command: Command): Command =>
  command
    .option('--plan <file>', 'also examine this plan, made with `terraform show -json PLAN`')
    .option('--inventory <file>', 'compare the state with this list of live objects; repeatable', repeatable);

export const withRuleFlags = (command: Command): Command =>
  withConfigFlag(command.option('--rules <dir>', 'add the rules in this directory; repeatable', repeatable));

export const withConfigFlag = (command: Command): Command =>
  command.option('--config <file>', 'the config file (default: the nearest .tfdoctor.yaml)');
