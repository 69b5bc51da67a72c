import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { stripVTControlCharacters } from 'node:util';
import { cleanUpOnce } from '../../support/cleanup';
import type { Environment } from '../../support/environment';
import { causeOf, DoctorError, orElse } from '../../support/errors';

export interface CliInvocation {
  /** The path of the executable. */
  readonly cli: string;
  /** A command that the CLI's own is appended to. It must become the CLI, so that signals reach that. */
  readonly wrapper?: readonly string[];
  readonly cwd: string;
  /** All of it. */
  readonly env: Environment;
  /** Interrupts the CLI, which then releases its lock and ends. A run without one holds no lock, and is killed. */
  readonly signal?: AbortSignal;
}

/** `complaint` is its standard error. */
export async function runCli(
  { cli, wrapper = [], cwd, env, signal }: CliInvocation,
  args: readonly string[],
  onLine: (line: string) => void,
): Promise<{ isOk: boolean; complaint: string }> {
  // A second interrupt makes it exit without unlocking. In its own process group it gets ours, and not the terminal's.
  // On Windows it can only get the console's, because any signal from us would kill it.
  const isWindows = process.platform === 'win32';
  const [program = cli, ...words] = [...wrapper, cli, ...args];
  const child = spawn(program, words, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], detached: !isWindows });
  const interrupt = cleanUpOnce(() => {
    if (isWindows || child.pid === undefined || child.exitCode !== null || child.signalCode) return;
    if (signal) child.kill('SIGINT');
    // The whole group, because a version manager may have started the real CLI as its child.
    else orElse(false, () => process.kill(-(child.pid as number), 'SIGKILL'));
  });
  signal?.addEventListener('abort', interrupt);
  createInterface(child.stdout).on('line', onLine);
  try {
    const [[status, killedBy], stderr] = await Promise.all([once(child, 'close'), text(child.stderr)]).catch(
      (error) => {
        throw new DoctorError(`cannot run ${cli}: ${causeOf(error)}`);
      },
    );
    // Half a plan says nothing about the providers.
    if (killedBy && !signal?.aborted) {
      throw new DoctorError(`${cli} was ended by ${killedBy}${signal ? ", and may still hold the state's lock" : ''}.`);
    }
    return { isOk: status === 0, complaint: stripVTControlCharacters(stderr).trim() };
  } finally {
    signal?.removeEventListener('abort', interrupt);
    interrupt();
  }
}
