import type { Command } from 'commander';
import { backupsOf, type RestoreOptions, restore } from '../commands/restore';
import { describeTarget } from '../report/summary';
import { DoctorError } from '../support/errors';
import { oneLine } from '../support/quote';
import { hasTerminal, print } from './console';
import { withAccessFlags, withWriteFlags } from './flags/access';
import { recordWrite } from './signals';

type RestoreFlags = RestoreOptions & { readonly list?: boolean; readonly yes?: boolean };

export function defineRestore(command: Command): void {
  command
    .argument('[target]', "a state file or a root module's directory", '.')
    .option('--list', 'list the backups, newest first')
    .option('--backup <file>', 'the backup to put back (default: the newest)')
    .option('--yes', 'do not ask')
    .option('--force', 'go ahead although the state has changed since that repair');
  withAccessFlags(withWriteFlags(command)).action((target: string, flags: RestoreFlags) =>
    (flags.list ? list : putBack)({ ...flags, target, env: process.env, onWrite: recordWrite }),
  );
}

async function list(options: RestoreFlags): Promise<void> {
  const lines = (await backupsOf(options)).map(({ time, file }) => `${time}  ${oneLine(file)}\n`);
  print(lines.join('') || 'There are no backups.\n');
}

async function putBack(options: RestoreFlags): Promise<void> {
  if (!options.yes && !hasTerminal()) throw new DoctorError('there is no terminal to ask on. Pass --yes.');
  const result = await restore({
    ...options,
    confirmUnguardedWrite: async (write) => !options.yes && (await import('./prompts')).confirmUnguardedWrite(write),
    confirm: async (planned) =>
      options.yes || (await import('./prompts')).confirm(`Write ${planned.backup} to ${describeTarget(planned)}?`),
  });
  const lines = result.replaced
    ? [
        `Restored ${describeTarget(result)} from ${result.backup}.`,
        `What it replaced is in ${result.replaced}. Saved plans are now stale: plan again.`,
      ]
    : [`Nothing was written to ${result.source}${options.yes ? `: it already holds ${result.backup}` : ''}.`];
  print(`${lines.map(oneLine).join('\n')}\n`);
}
