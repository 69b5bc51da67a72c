import { Command } from 'commander';
import { version } from '../../package.json';
import { describeError } from '../support/errors';
import { complain, hasPendingOutput } from './console';
import { handleSignals, unlessStopping } from './signals';

type Definition = (command: Command) => void;

/** Only the command that was asked for is loaded and set up. */
const COMMANDS: Record<string, [description: string, load: () => Promise<Definition>]> = {
  check: [
    'Report what a provider version will break. Never writes.',
    async () => (await import('./check')).defineCheck,
  ],
  plan: [
    'Run your real plan, and name the instances that crash a provider.',
    async () => (await import('./plan')).definePlan,
  ],
  fix: ['Repair the state, with a backup.', async () => (await import('./fix')).defineFix],
  edit: ['Change the stored values of one resource, with a backup.', async () => (await import('./edit')).defineEdit],
  diff: ['Compare two states by address. Never writes.', async () => (await import('./diff')).defineDiff],
  restore: ['Undo a repair, or bring back an earlier version.', async () => (await import('./restore')).defineRestore],
  explain: [
    'Explain the log of a failed run, and give the next step.',
    async () => (await import('./explain')).defineExplain,
  ],
  report: ['Merge JSON reports into any format.', async () => (await import('./report')).defineReport],
  rules: ['List the rules, show one, or write your own.', async () => (await import('./rules')).defineRules],
  completion: [
    'Print a completion script for bash or zsh.',
    async () => (await import('./completion')).defineCompletion,
  ],
};

const CLOSING_HELP = `
To start, run this in a root module:
  tfdoctor check --provider aws@6 --forecast  # what would this bump break?

Exit status: 0 nothing found, 2 findings, 1 could not run.`;

async function main(): Promise<void> {
  const program = new Command('tfdoctor')
    .description('Finds what a provider bump will break in a Terraform or OpenTofu root, and repairs the state.')
    .version(version)
    .showHelpAfterError('Add --help to see the arguments and options.')
    .addHelpText('after', CLOSING_HELP);
  const words = process.argv.slice(2, 4);
  for (const [name, [description, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (words.includes(name) || words[0] === 'completion') (await load())(command);
  }
  await program.parseAsync();
  await unlessStopping();
  // Exit at once. Otherwise Node would wait for its compiler's threads and free the heap first.
  if (!hasPendingOutput()) process.exit();
}

handleSignals();

main().catch(async (error: Error) => {
  await unlessStopping();
  complain(describeError(error));
  process.exit(1);
});
