// Runs the user's own terraform, tofu or terragrunt, which knows their backends, mirrors and credentials.
import { spawn } from 'node:child_process';
import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { cleanUpOnce } from '../support/cleanup';
import { secretsIn, withoutCredentials } from '../support/credentials';
import type { Environment } from '../support/environment';
import { causeOf, DoctorError } from '../support/errors';

export interface Invocation {
  readonly cwd: string;
  readonly env: Environment;
  readonly input?: Buffer;
  /** Credentials to keep out of the complaint, beside those of the environment. */
  readonly secrets?: readonly string[];
  readonly onStdout?: (chunk: Buffer) => void;
  /** Kills the program. The run then counts as failed. */
  readonly signal?: AbortSignal;
}

export interface Completion {
  readonly isOk: boolean;
  readonly stdout: Buffer;
  /** Standard error as plain text, without credentials or the frames around diagnostics. */
  readonly complaint: string;
}

export class UserCli {
  constructor(readonly path: string) {}

  /** The first of `names` that is installed. A name with a slash is a path. */
  static find(names: readonly string[], env: Environment): UserCli | undefined {
    const folders = (env.PATH ?? env.Path ?? '').split(delimiter).filter(Boolean);
    const suffixes = process.platform === 'win32' ? ['', '.exe'] : [''];
    const path = names
      .flatMap((name) => (basename(name) === name ? folders.map((folder) => join(folder, name)) : name))
      .flatMap((file) => suffixes.map((suffix) => resolve(file + suffix)))
      .find(isExecutable);
    return path ? new UserCli(unwrapped(path)) : undefined;
  }

  get name(): string {
    return basename(this.path, '.exe').replace(/-bin$/, '');
  }

  run(args: readonly string[], { cwd, env, input, secrets = [], onStdout, signal }: Invocation): Promise<Completion> {
    // TF_CLI_ARGS could add -force to a push. A log, or a wrapper's copy of the output, could hold the state.
    const passed = Object.entries(env).filter(([name]) => !/^(TF_CLI_ARGS|TF_LOG|GITHUB_OUTPUT$)/.test(name));
    const child = spawn(this.path, args, {
      cwd,
      env: { ...Object.fromEntries(passed), TF_INPUT: '0', TF_IN_AUTOMATION: '1', CHECKPOINT_DISABLE: '1' },
    });
    // An interrupt, unlike a kill, lets it release a backend's lock.
    const interrupt = cleanUpOnce(() => void child.kill('SIGINT'));
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk) => stdout.push(chunk));
    if (onStdout) child.stdout.on('data', onStdout);
    signal?.addEventListener('abort', () => child.kill('SIGKILL'));
    child.stderr.on('data', (chunk) => stderr.push(chunk));
    child.stdin.on('error', () => {}).end(input);
    return new Promise<Completion>((done, fail) => {
      child.on('error', (error) => fail(new DoctorError(`cannot run ${this.path}: ${causeOf(error)}`)));
      child.on('close', (code) =>
        done({
          isOk: code === 0,
          stdout: Buffer.concat(stdout),
          complaint: withoutCredentials(unframed(Buffer.concat(stderr).toString()), [...secrets, ...secretsIn(env)]),
        }),
      );
    }).finally(interrupt);
  }
}

/**
 * The GitHub actions setup-terraform and setup-opentofu rename the program to `NAME-bin` and put a script in its place.
 * That script copies the output into the job's, and never passes its input on.
 */
function unwrapped(path: string): string {
  const real = realpathSync(path).replace(/\b(terraform|tofu)(\.exe)?$/, '$1-bin');
  return [real, `${real}.exe`].find((file) => /-bin(\.exe)?$/.test(file) && isExecutable(file)) ?? path;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

const unframed = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/^[╷│╵] ?/gm, '')
    .replace(/\s*\n\s*\n/g, '\n')
    .trim();
