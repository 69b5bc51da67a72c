import { Command } from 'commander';
import { version } from '../../package.json';
import { DoctorError } from '../support/errors';
import { complain, hasPendingOutput } from './console';

type Definition = (command: Command) => void;

/** Only the command that was asked for is loaded and set up. */
const COMMANDS: Record<string, [description: string, load: () => Promise<Definition>]> = {
  check: [
    'Report what a provider version will crash on. Never writes.',
    async () => (await import('./check')).defineCheck,
  ],
  fix: ['Repair the state, with a backup.', async () => (await import('./fix')).defineFix],
  restore: ['Put a backup back.', async () => (await import('./restore')).defineRestore],
  explain: ['Say what a crash or error log is about.', async () => (await import('./explain')).defineExplain],
  report: ['Merge JSON reports into any format.', async () => (await import('./report')).defineReport],
  rules: ['List the rules, show one, or write your own.', async () => (await import('./rules')).defineRules],
};

async function main(): Promise<void> {
  const program = new Command('tfdoctor')
    .description('Finds what a provider version will crash on in Terraform or OpenTofu state, and repairs it.')
    .version(version)
    .addHelpText('after', '\nExit status: 0 nothing found, 2 findings, 1 could not run.');
  const words = process.argv.slice(2, 4);
  for (const [name, [description, load]] of Object.entries(COMMANDS)) {
    const command = program.command(name).description(description);
    if (words.includes(name)) (await load())(command);
  }
  await program.parseAsync();
  // Left to itself, Node would first wait for its compiler's threads and free the heap.
  if (!hasPendingOutput()) process.exit();
}

// A handler runs only between the synchronous steps, so a signal cannot tear a write. Exiting runs the clean-ups.
for (const [signal, number] of [
  ['SIGHUP', 1],
  ['SIGINT', 2],
  ['SIGTERM', 15],
] as const) {
  process.on(signal, () => process.exit(128 + number));
}

main().catch((error: Error) => {
  if (error.name === 'ExitPromptError') {
    complain('cancelled. Nothing was written.');
    process.exit(130);
  }
  complain(
    error instanceof DoctorError ? error.message : `internal error: ${error.message}. TFDOCTOR_DEBUG=1 shows where.`,
  );
  if (process.env.TFDOCTOR_DEBUG) console.error(error);
  process.exit(1);
});
