import type { Command } from 'commander';
import { type EditOptions, type EditResult, edit, type PlannedEdit } from '../commands/edit';
import type { ValueChange } from '../repair/value-edits';
import { describeTarget } from '../report/summary';
import { type Look, wrap } from '../report/terminal';
import { DoctorError } from '../support/errors';
import { oneLine } from '../support/quote';
import { changeLines } from './changes';
import { complain, hasTerminal, lookOf, print, showProgress, tell } from './console';
import { chosenEditor, editInEditor } from './editor';
import { tuneEngineFor } from './engine';
import { withExamples } from './examples';
import { withAccessFlags, withWriteFlags } from './flags/access';
import { withDepthFlags } from './flags/depth';
import { withRuleFlags } from './flags/shared';
import { repeatable } from './flags/values';
import { recordWrite, unlessStopping } from './signals';

interface EditFlags extends Omit<EditOptions, 'address'> {
  readonly state?: string;
  readonly yes?: boolean;
  readonly provider?: string[];
  readonly pluginDir?: string[];
}

const EXAMPLES = [
  `tfdoctor edit aws_instance.web --set 'tags.Name="web"' --unset 'ports[0]'`,
  'tfdoctor edit aws_db_instance.main --state envs/prod --set-file password=secret.txt --replay',
  `tfdoctor edit 'aws_instance.web["eu"]'  # opens it in $EDITOR`,
];

export function defineEdit(command: Command): void {
  // One list for the three options, because their order matters.
  const given: [option: string, argument: string][] = [];
  const collect = (option: string) => (argument: string) => given.push([option, argument]);
  withExamples(command, EXAMPLES)
    .argument('<address>', 'one instance, or a resource for all of its instances')
    .option('--set <path=json>', 'set a value; repeatable', collect('--set'))
    .option(
      '--set-file <path=file>',
      'set a string from a file, which keeps a secret off the command line; repeatable',
      collect('--set-file'),
    )
    .option('--unset <path>', 'remove a value; repeatable', collect('--unset'))
    .option('--deposed <key>', 'edit this deposed object')
    .option('--state <target>', "a state file or a root module's directory (default: .)")
    .option('--yes', 'do not ask')
    .option('--dry-run', 'show the change and write nothing')
    .option('--force', 'write even if the rules or the provider find fault with the result');
  withWriteFlags(command)
    .optionsGroup('What to check the result against:')
    .option('--provider <source@version>', 'the version to check; repeatable (default: the lock file)', repeatable);
  withAccessFlags(withDepthFlags(withRuleFlags(command))).action((address: string, flags: EditFlags) =>
    run(address, given.map(changeOf), flags),
  );
}

function changeOf([option, argument]: [string, string]): ValueChange {
  if (option === '--unset') return { unset: argument };
  // A quoted key may hold an equals sign.
  const [, set, value] = /^((?:[^="]|"(?:[^"\\]|\\.)*")+)=(.*)$/s.exec(argument) ?? [];
  if (!set || value === undefined)
    throw new DoctorError(`${option} takes PATH=${option === '--set' ? 'JSON' : 'FILE'}.`);
  return option === '--set' ? { set, json: value } : { set, file: value };
}

async function run(address: string, changes: ValueChange[], flags: EditFlags): Promise<void> {
  const { yes, dryRun } = flags;
  if (!hasTerminal()) {
    if (!yes && !dryRun) throw new DoctorError('there is no terminal to ask on. Pass --yes, or --dry-run.');
    if (changes.length === 0 && !chosenEditor()) {
      throw new DoctorError('there is no terminal to open an editor on. Pass --set or --unset.');
    }
  }
  const result = await edit({
    ...flags,
    address,
    changes,
    target: flags.state,
    providers: flags.provider,
    pluginDirs: flags.pluginDir,
    env: process.env,
    editText: async (text, problem) => (!problem || (await wantsAnotherTry(problem)) ? editInEditor(text) : undefined),
    confirm: yes || dryRun ? undefined : (planned) => ask(planned, flags),
    confirmUnguardedWrite: async (write) => !yes && (await import('./prompts')).confirmUnguardedWrite(write),
    onProgress: showProgress,
    onRead: tuneEngineFor,
    onWrite: recordWrite,
  });
  await unlessStopping();
  const preview = yes || dryRun ? previewLines(result, flags, lookOf(1)) : [];
  print(`${[...preview, ...outcomeLines(result).map(oneLine)].join('\n')}\n`);
  if (!result.written && !dryRun && result.changes.length > 0) process.exitCode = 1;
}

async function wantsAnotherTry(problem: string): Promise<boolean> {
  if (!hasTerminal()) return false;
  complain(problem);
  return (await import('./prompts')).confirm('Open it again?');
}

async function ask(planned: PlannedEdit, flags: EditFlags): Promise<boolean> {
  tell(previewLines(planned, flags, lookOf(2)));
  return (await import('./prompts')).confirm(`Write this to ${describeTarget(planned)}?`);
}

const previewLines = ({ changes, findings }: PlannedEdit, { replay, forecast }: EditFlags, look: Look): string[] => [
  ...changeLines(changes, look),
  ...findings.flatMap(({ severity, rule, address, message }) => [
    look.paint('yellow', oneLine(`After the edit, ${address || 'the state'} has the ${severity} ${rule}:`)),
    ...wrap(message, look),
  ]),
  ...(changes.length > 0 && !replay && !forecast ? ['No provider has checked these names and types (--replay).'] : []),
];

function outcomeLines(result: EditResult): string[] {
  const { source, changes, backup } = result;
  if (!backup) return [`Nothing was written to ${source}${changes.length > 0 ? '' : ': the edit changes nothing'}.`];
  return [`Edited ${describeTarget(result)}.`, `The backup is ${backup}. Saved plans are now stale: plan again.`];
}
