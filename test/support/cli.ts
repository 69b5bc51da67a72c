import { spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll } from 'vitest';
import { orElse } from '../../src/support/errors';

export const CLI = resolve('bin/tfdoctor.js');

const scratch = mkdtempSync(join(tmpdir(), 'tfd-'));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

/** A new directory holding `files`, by relative path. */
export function folder(files = {}) {
  const dir = mkdtempSync(join(scratch, 'd'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(dir, name)), { recursive: true });
    writeFileSync(join(dir, name), content);
  }
  return dir;
}

/** Nothing of the developer's own: no credentials, no Terraform settings, no caches. */
export const ENV = { PATH: process.env.PATH, HOME: folder(), CHECKPOINT_DISABLE: '1' };

export function start(command, args, { env = {}, input = '', cwd = scratch, detached = false } = {}) {
  const child = spawn(command, args, { env: { ...ENV, ...env }, cwd, detached });
  const [out, err] = [[], []];
  child.stdout.on('data', (chunk) => out.push(chunk));
  child.stderr.on('data', (chunk) => err.push(chunk));
  child.stdin.on('error', () => {});
  if (input !== null) child.stdin.end(input);
  const output = () => ({ stdout: Buffer.concat(out).toString(), stderr: Buffer.concat(err).toString() });
  const done = new Promise((finish, fail) => {
    child.on('error', fail).on('close', (code, signal) => finish({ code, signal, ...output() }));
  });
  return { child, output, done };
}

export const exec = (command, args, options) => start(command, args, options).done;

/** Also ends what the program leaves running, as Terraform does its providers when it panics. */
export async function execAndSweep(command, args, options) {
  const { child, done } = start(command, args, { ...options, detached: true });
  const result = await done;
  orElse(undefined, () => process.kill(-child.pid, 'SIGKILL'));
  return result;
}

export const tfdoctor = (args, options) => exec(process.execPath, [CLI, ...args], options);

/** Runs a command with `--format json`. */
export async function reportOf(args, options) {
  const result = await tfdoctor([...args, '--format', 'json'], options);
  const report = JSON.parse(result.stdout);
  return {
    ...result,
    report,
    target: report.targets[0],
    findings: report.targets.flatMap((target) => target.findings),
  };
}

export async function until(condition, what) {
  for (let tries = 0; tries < 600; tries++) {
    if (await condition()) return;
    await sleep(100);
  }
  throw new Error(`gave up waiting for ${what}`);
}
