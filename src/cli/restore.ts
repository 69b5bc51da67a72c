import type { Command } from 'commander';
import { historyOf, type ManyStatesOptions, type RestoreResult, restoreAll } from '../commands/restore';
import type { Origin } from '../repair/history';
import type { Restoration, RestoreChoice } from '../repair/restore';
import { describeTarget } from '../report/summary';
import type { Look } from '../report/terminal';
import { DoctorError } from '../support/errors';
import { oneLine } from '../support/quote';
import { count } from '../support/words';
import { changeLines } from './changes';
import { complain, hasTerminal, lookOf, print, tell } from './console';
import { withExamples } from './examples';
import { withAccessFlags, withWriteFlags } from './flags/access';
import { withSelectionFlags } from './flags/selection';
import { withConfigFlag } from './flags/shared';
import { recordWrite, unlessStopping } from './signals';

type RestoreFlags = ManyStatesOptions & RestoreChoice & Partial<Record<'list' | 'yes' | 'dryRun', boolean>>;

const EXAMPLES = [
  'tfdoctor restore                                    # undoes the last repair',
  'tfdoctor restore --list                             # shows every earlier version',
  'tfdoctor restore --address module.db --backup NAME  # brings one module back from one of them',
];

const ORIGINS: Record<Origin, string> = {
  repair: 'before a repair',
  restore: 'before a restore',
  apply: "Terraform's backup",
  'state command': "Terraform's backup",
  backend: 'kept by the backend',
};

export function defineRestore(command: Command): void {
  withExamples(command, EXAMPLES)
    .argument('[target...]', "state files or root modules' directories (default: .)")
    .option('--list', "list the backups and the backend's earlier versions, newest first")
    .option('--backup <name>', 'restore this file, or this name from --list (default: the backup of the last repair)')
    .option('--address <address>', 'bring back only this instance, resource or module')
    .option('--yes', 'do not ask')
    .option('--dry-run', 'show what would change, and write nothing')
    .option('--force', 'restore even if that overwrites later changes');
  withConfigFlag(withSelectionFlags(withAccessFlags(withWriteFlags(command)))).action(
    (targets: string[], flags: RestoreFlags) => (flags.list ? list : putBack)({ ...flags, targets }),
  );
}

function fail(message: string): void {
  complain(message);
  process.exitCode = 1;
}

const printLines = (lines: readonly string[]): void => print(lines.map((line) => `${line}\n`).join(''));

async function list(options: RestoreFlags): Promise<void> {
  const histories = await historyOf(options);
  for (const history of histories) {
    if ('error' in history) {
      fail(history.error);
      continue;
    }
    const lines = history.versions.map(({ time, origin, name }) =>
      oneLine(`${(time ?? '').padEnd(24)}  ${ORIGINS[origin].padEnd(19)}  ${name}`),
    );
    if (histories.length > 1) printLines([oneLine(`${history.source}:`)]);
    printLines(lines.length > 0 ? lines : ['No earlier version was found.']);
    for (const problem of history.problems) complain(`this list may not be complete. ${problem}`);
  }
}

async function putBack(options: RestoreFlags): Promise<void> {
  const { yes, dryRun } = options;
  if (!yes && !dryRun && !hasTerminal())
    throw new DoctorError('there is no terminal to ask on. Pass --yes, or --dry-run.');
  const results = await restoreAll({
    ...options,
    force: options.force || dryRun,
    // The prompt says that the state is damaged, so a yes needs no --force.
    replaceDamaged: !yes,
    confirm: dryRun ? () => false : yes ? undefined : ask,
    confirmUnguardedWrite: async (write) => !yes && (await import('./prompts')).confirmUnguardedWrite(write),
    onWrite: recordWrite,
  });
  await unlessStopping();
  const skipped = results.filter((result) => 'skipped' in result);
  for (const result of results) {
    if ('error' in result) fail(result.error);
    else if ('written' in result) printLines(outcomeLines(result, options));
  }
  const wanted = options.address ? `earlier ${oneLine(options.address)} to bring back` : 'repair to undo';
  if (skipped[0] && results.length === 1) fail(skipped[0].skipped);
  else if (skipped.length === results.length) fail(`these states have no ${wanted}.`);
  else if (skipped.length > 0) printLines([`${count(skipped.length, 'other state')} had no ${wanted}.`]);
}

async function ask(planned: Restoration): Promise<boolean> {
  tell(previewLines(planned, lookOf(2)));
  return (await import('./prompts')).confirm(`Write this to ${describeTarget(planned)}?`);
}

function previewLines({ source, backup, changes }: Omit<Restoration, 'apply'>, look: Look): string[] {
  const heading = oneLine(`Restoring ${source} from ${backup}:`);
  if (!changes) return [heading, 'The state is damaged or gone, so what was written after that version is not known.'];
  return [heading, ...(changes.length > 0 ? changeLines(changes, look) : ['No instance or output changes.'])];
}

function outcomeLines(result: RestoreResult, { yes, dryRun, force, address }: RestoreFlags): string[] {
  const { source, backup, replaced, objection, changes } = result;
  if (result.isAlreadyRestored) {
    return [
      oneLine(`Nothing was written to ${source}: it already holds ${address ? `${address} from ` : ''}${backup}.`),
    ];
  }
  // At a prompt, a yes is enough to replace a damaged state.
  const needsForce = dryRun && objection && !force && (changes || yes);
  const outcome = replaced
    ? [
        `Restored ${describeTarget(result)} from ${backup}.`,
        `What it replaced is in ${replaced}. Saved plans are now stale: plan again.`,
      ]
    : [...(needsForce ? [`${objection} That needs --force.`] : []), `Nothing was written to ${source}.`];
  return [...(yes || dryRun ? previewLines(result, lookOf(1)) : []), ...outcome.map(oneLine)];
}
