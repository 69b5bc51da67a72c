// The options of `check`, which `fix` takes too.
import type { Command } from 'commander';
import { runsProviders } from '../../commands/depths';
import type { CheckOptions } from '../../commands/options';
import { readInput, showProgress } from '../console';
import { tuneEngineForRules } from '../engine';
import { isTextOnly, type OutputFlags } from '../output';
import { recordWrite } from '../signals';
import { withAccessFlags } from './access';
import { withDepthFlags } from './depth';
import { withOutputFlags } from './output';
import { withSelectionFlags } from './selection';
import { withEvidenceFlags, withRuleFlags } from './shared';
import { repeatable } from './values';

export function withCheckFlags(command: Command): Command {
  command
    .argument('[target...]', "state files, root modules' directories, or - for standard input (default: .)")
    .optionsGroup('What to check against:')
    .option(
      '--provider <source@version>',
      'the version to check, such as aws@6.0.0, aws@6 or aws@latest; repeatable (default: the lock file)',
      repeatable,
    )
    .option('--terraform-version <version>', 'the Terraform version that will read the state');
  withRuleFlags(withEvidenceFlags(command));
  withDepthFlags(command).option('--find-release', 'try other releases until the nearest clear one is found');
  return withOutputFlags(withSelectionFlags(withAccessFlags(command)));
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
  onWrite: recordWrite,
  onRead: (byteCount: number) => tuneEngineForRules(byteCount, runsProviders(flags)),
});

/** The files and rule folders that these options name. No output may replace one. */
export const inputsOf = (options: CheckOptions): string[] =>
  [
    options.targets,
    options.plan,
    options.inventories,
    options.rules,
    options.config,
    options.baseline,
    options.backendConfig,
    options.varFile,
  ]
    .flat()
    .filter((input) => typeof input === 'string');
