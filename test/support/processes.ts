// Scratch folders and child processes. Nothing here needs the test runner, so scripts can use it too.
import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

const scratch = mkdtempSync(join(tmpdir(), 'tfd-'));
export const removeScratch = () => rmSync(scratch, { recursive: true, force: true });

/** A new directory holding `files`, by relative path. */
export function folder(files: Record<string, string | Buffer> = {}) {
  const dir = mkdtempSync(join(scratch, 'd'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** Nothing of the developer's own: no credentials, no Terraform settings, no caches. */
export const ENV = { PATH: process.env.PATH, HOME: folder(), CHECKPOINT_DISABLE: '1' };

interface Options {
  env?: NodeJS.ProcessEnv;
  /** With null, the standard input stays open. */
  input?: string | null;
  cwd?: string;
  detached?: boolean;
}

export function start(command: string, args: string[], options: Options = {}) {
  const { env = {}, input = '', cwd = scratch, detached = false } = options;
  const child = spawn(command, args, { env: { ...ENV, ...env }, cwd, detached });
  const [out, err]: [Buffer[], Buffer[]] = [[], []];
  child.stdout.on('data', (chunk) => out.push(chunk));
  child.stderr.on('data', (chunk) => err.push(chunk));
  child.stdin.on('error', () => {});
  if (input !== null) child.stdin.end(input);
  const output = () => ({ stdout: Buffer.concat(out).toString(), stderr: Buffer.concat(err).toString() });
  const done = new Promise<{ code: number | null; signal: string | null; stdout: string; stderr: string }>(
    (finish, fail) => {
      child.on('error', fail).on('close', (code, signal) => finish({ code, signal, ...output() }));
    },
  );
  return { child, output, done };
}

export const exec = (command: string, args: string[], options?: Options) => start(command, args, options).done;

export async function until(condition: () => unknown, what: string) {
  for (let tries = 0; tries < 600; tries++) {
    if (await condition()) return;
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`);
}
