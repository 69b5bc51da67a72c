import type { Command } from 'commander';
import { parseSeconds, repeatable } from './values';

export const withDepthFlags = (command: Command): Command =>
  command
    .optionsGroup('Running the real providers:')
    .option('--replay', 'also run each instance through the real provider')
    .option('--forecast', 'also plan with the old and the new version, without credentials, and report the difference')
    .option('--from <source@version>', 'the version before the bump; repeatable (default: the lock file)', repeatable)
    .option('--plugin-dir <dir>', 'take providers from here, and download none; repeatable', repeatable)
    .option(
      '--replay-timeout <duration>',
      'wait this long for the provider to read one instance (default: 30s)',
      parseSeconds,
    )
    .option('--show-provider-output', 'print all that a failing provider said, which may quote secrets');
