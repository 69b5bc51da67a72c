import { resolve } from 'node:path';
import { afterAll } from 'vitest';
import { orElse } from '../../src/support/errors';
import { exec, removeScratch, start } from './processes';

export { ENV, exec, folder, start, until } from './processes';

export const CLI = resolve('bin/tfdoctor.js');

afterAll(removeScratch);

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
