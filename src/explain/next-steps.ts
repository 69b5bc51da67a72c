// What to do about a failure in each phase. A step that has a command ends with it, in backticks.
import { statSync } from 'node:fs';
import { orElse } from '../support/errors';
import { shellWord } from '../support/quote';
import type { Phase } from './explanation';
import type { LogFacts } from './log-facts';

export type NextCommands = Readonly<Record<'check' | 'replay' | 'forecast' | 'plan', string>>;

export function nextCommands({ crashed, providers }: LogFacts, state: string | undefined): NextCommands {
  const choices = crashed.flatMap((type) => {
    const version = providers.get(type);
    return version ? ['--provider', `${type}@${version.text}`] : [];
  });
  const target = state && state !== '.' && state !== '-' ? [state] : [];
  // A plan and a forecast need the configuration, which a state file does not have.
  const root = target.filter((path) => orElse(false, () => statSync(path).isDirectory()));
  const line = (...words: string[]): string => ['tfdoctor', ...words].map(shellWord).join(' ');
  return {
    check: line('check', ...target),
    replay: line('check', ...target, ...choices, '--replay'),
    forecast: line('check', ...root, ...choices, '--forecast'),
    plan: line('plan', ...root),
  };
}

const STEPS: Record<Phase, [advice: string, command?: keyof NextCommands]> = {
  init: ['Run `terraform init`, with -upgrade if a version constraint has moved.'],
  lock: ['Wait for the run that holds the lock. If that run is gone, clear the lock with `terraform force-unlock`.'],
  load: ['Check the state file itself, which needs no provider:', 'check'],
  validate: ['Change the configuration. A forecast lists every invalid argument, with its line:', 'forecast'],
  configure: ['Look at the provider block and its credentials. A forecast tries the block without them:', 'forecast'],
  upgrade: ['Replay names each instance that the provider cannot read, and the attribute:', 'replay'],
  refresh: ['A plan through tfdoctor goes on after a failure, and names each guilty instance:', 'plan'],
  plan: ['A plan through tfdoctor goes on after a failure, and names each guilty instance:', 'plan'],
  apply: ['Push errored.tfstate if the apply left one. Then see what is still to do, before you apply again:', 'plan'],
  unknown: ['A plan through tfdoctor shows which instance fails, and in which call:', 'plan'],
};

export function nextStep(phase: Phase, commands: NextCommands): string {
  const [advice, command] = STEPS[phase];
  return command ? `${advice} \`${commands[command]}\`` : advice;
}
