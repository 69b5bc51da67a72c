// The user's own terraform, tofu or terragrunt, which know every backend, mirror, signature and credential.
import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { basename, delimiter, join, resolve } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { cleanUpOnce } from '../support/cleanup';
import type { Environment } from '../support/environment';
import { causeOf, DoctorError } from '../support/errors';

export interface Invocation {
  readonly cwd: string;
  readonly env: Environment;
  readonly input?: Buffer;
}

export interface Completion {
  readonly isOk: boolean;
  readonly stdout: Buffer;
  /** Standard error as plain text, without the frames around diagnostics. */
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
    return path ? new UserCli(path) : undefined;
  }

  get name(): string {
    return basename(this.path, '.exe');
  }

  run(args: readonly string[], { cwd, env, input }: Invocation): Promise<Completion> {
    // TF_CLI_ARGS could add -force to a push. A log could hold the state in clear.
    const passed = Object.entries(env).filter(([name]) => !/^TF_(CLI_ARGS|LOG)/.test(name));
    const child = spawn(this.path, args, {
      cwd,
      env: { ...Object.fromEntries(passed), TF_INPUT: '0', TF_IN_AUTOMATION: '1', CHECKPOINT_DISABLE: '1' },
    });
    // An interrupt, unlike a kill, lets it release a backend's lock.
    const interrupt = cleanUpOnce(() => void child.kill('SIGINT'));
    const [stdout, stderr]: [Buffer[], Buffer[]] = [[], []];
    child.stdout.on('data', (chunk) => stdout.push(chunk));
    child.stderr.on('data', (chunk) => stderr.push(chunk));
    child.stdin.on('error', () => {}).end(input);
    return new Promise<Completion>((done, fail) => {
      child.on('error', (error) => fail(new DoctorError(`cannot run ${this.path}: ${causeOf(error)}`)));
      child.on('close', (code) =>
        done({
          isOk: code === 0,
          stdout: Buffer.concat(stdout),
          complaint: unframed(Buffer.concat(stderr).toString()),
        }),
      );
    }).finally(interrupt);
  }
}

export const namesTerragrunt = ({ binary = '' }: { readonly binary?: string }): boolean =>
  basename(binary).startsWith('terragrunt');

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

const unframed = (text: string): string =>
  stripVTControlCharacters(text)
    .replace(/^[╷│╵] ?/gm, '')
    .replace(/\s*\n\s*\n/g, '\n')
    .trim();
