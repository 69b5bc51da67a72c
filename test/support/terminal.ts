// Drives the prompts through a pseudo-terminal, with util-linux's script.
import { stripVTControlCharacters } from 'node:util';
import { shellWord } from '../../src/support/quote';
import { CLI, start, until } from './cli';

/** Types each of `keys` once a new question is on the screen. */
export async function converse(args, keys, { cwd, env } = {}) {
  const command = `stty cols 200 rows 50; exec ${[process.execPath, CLI, ...args].map(shellWord).join(' ')}`;
  const { child, output, done } = start('script', ['-qefc', command, '/dev/null'], {
    input: null,
    cwd,
    env: { TERM: 'xterm', SHELL: '/bin/sh', ...env },
  });
  const screen = () => stripVTControlCharacters(output().stdout);
  for (const [index, typed] of keys.entries()) {
    // Each answered question leaves a tick.
    await until(() => /\? [A-Z]/.test(screen().split('✔')[index] ?? ''), `question ${index + 1}`);
    child.stdin.write(typed);
  }
  return { code: (await done).code, screen: screen() };
}
