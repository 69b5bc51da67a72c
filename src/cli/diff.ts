import { type Command, Option } from 'commander';
import { type ComparedState, type DiffOptions, diff, type StateDiff } from '../commands/diff';
import { oneLine } from '../support/quote';
import { changeLines, summaryOf } from './changes';
import { lookOf, print, readInput } from './console';
import { tuneEngineFor } from './engine';
import { withExamples } from './examples';
import { withAccessFlags } from './flags/access';

type DiffFlags = Omit<DiffOptions, 'old'> & { readonly state?: string; readonly format: 'text' | 'json' };

const EXAMPLES = [
  'tfdoctor diff terraform.tfstate.backup  # what the last apply changed',
  'tfdoctor diff envs/staging envs/prod    # two roots',
  'tfdoctor diff version:ID envs/prod      # an earlier version, named as by restore --list',
];

export function defineDiff(command: Command): void {
  command
    .argument('<old>', "a state file, a root module's directory, version:ID, or - for standard input")
    .argument('[new]', 'the state to compare it with, in the same forms (default: .)')
    .option('--state <target>', 'the root that a version:ID or a backup belongs to (default: the one compared, or .)')
    .addOption(new Option('--format <name>', 'the format to print').choices(['text', 'json']).default('text'))
    .addHelpText('after', '\nExit status: 0 the states are the same, 2 they differ, 1 could not run.');
  withExamples(command, EXAMPLES);
  withAccessFlags(command).action(async (old: string, newer: string | undefined, flags: DiffFlags) => {
    const options = { ...flags, old, new: newer, target: flags.state, input: readInput, onRead: tuneEngineFor };
    const result = await diff(options);
    print(`${flags.format === 'json' ? JSON.stringify(result, null, 2) : textOf(result)}\n`);
    process.exitCode ||= result.changes.length > 0 ? 2 : 0;
  });
}

function textOf({ old, new: newer, changes }: StateDiff): string {
  const nameOf = ({ source, serial }: ComparedState): string => oneLine(`${source} (serial ${serial})`);
  const lineage = old.lineage === newer.lineage ? '' : ' They have different lineages.';
  if (changes.length === 0) return `${nameOf(old)} and ${nameOf(newer)} hold the same.${lineage}`;
  const summary = `From ${nameOf(old)} to ${nameOf(newer)}: ${summaryOf(changes)}${lineage}`;
  return [...changeLines(changes, lookOf(1)), '', summary].join('\n');
}
