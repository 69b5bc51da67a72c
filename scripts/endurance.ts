// npm run endurance [-- KILLS]: kills a repair at random moments, and counts what it leaves.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, watch, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { terraform } from '../test/support/binaries';
import { tfdoctor } from './bench/race';
import { SHAPES, writeState } from './bench/states';

const kills = Number(process.argv[2] ?? 500);
const top = mkdtempSync(join(tmpdir(), 'tfdoctor-endurance-'));
const cwd = join(top, 'root');
const file = join(cwd, 'terraform.tfstate');
const [node = '', ...fix] = tfdoctor('fix', '--yes', '--provider=kubectl@2.0.4').line;

writeState(join(top, 'original'), SHAPES.mixed, 1e7);
const original = readFileSync(join(top, 'original'));

/**
 * Runs a repair, and kills it `delay` milliseconds after it first touches the disk. Returns how long it ran from then.
 */
async function repair(delay?: number): Promise<number> {
  rmSync(cwd, { recursive: true, force: true });
  mkdirSync(cwd);
  writeFileSync(file, original);
  const watcher = watch(cwd);
  const child = spawn(node, fix, { cwd, stdio: 'ignore' });
  const closed = once(child, 'close');
  await once(watcher, 'change');
  watcher.close();
  const start = performance.now();
  if (delay !== undefined) {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, delay);
    child.kill('SIGKILL');
  }
  await closed;
  return performance.now() - start;
}

const withoutSerial = (bytes: Buffer): string =>
  bytes
    .toString('latin1')
    .replace(/"serial": \d+/, '')
    .trimEnd();

function outcomeOf(repaired: Buffer): string {
  const left = readFileSync(file);
  if (left.equals(original)) return 'the old state';
  if (left.equals(repaired)) return 'the new state';
  const env = { CHECKPOINT_DISABLE: '1' };
  if (spawnSync(terraform(), ['state', 'list'], { cwd, env, stdio: 'ignore' }).status === 0)
    return 'HARM: Terraform loads a torn state';
  const isRecovered =
    spawnSync(node, fix, { cwd }).status === 0 && withoutSerial(readFileSync(file)) === withoutSerial(repaired);
  return isRecovered ? 'refused by Terraform, and recovered by the next run' : 'HARM: not recovered';
}

async function main(): Promise<void> {
  const duration = await repair();
  const repaired = readFileSync(file);
  const counts = new Map<string, number>();
  for (let kill = 0; kill < kills; kill++) {
    await repair(Math.random() * duration);
    const outcome = outcomeOf(repaired);
    counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    if (outcome.startsWith('HARM')) process.exitCode = 1;
  }
  for (const [outcome, count] of counts) console.log(`${count}\t${outcome}`);
}

main().finally(() => rmSync(top, { recursive: true }));
