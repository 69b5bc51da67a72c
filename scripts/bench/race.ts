// Times whole processes in turn, so that every ratio is of two runs that met the same machine.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export interface Runner {
  readonly line: readonly string[];
  /** Exit statuses that mean that it did its job. Default 0. */
  readonly statuses?: readonly number[];
}

export interface Race {
  readonly cwd: string;
  readonly env?: Readonly<Record<string, string>>;
  readonly ours: Runner;
  readonly peers: Readonly<Record<string, Runner>>;
  readonly rounds: number;
  /** Runs before each process, outside its time. */
  prepare?(): void;
}

export interface Result {
  readonly milliseconds: number;
  readonly peakMegabytes: number;
  /** How many times faster than each peer. */
  readonly ratios: Readonly<Record<string, number>>;
}

export const tfdoctor = (...args: string[]): Runner => ({
  line: [process.execPath, resolve('bin/tfdoctor.js'), ...args],
  statuses: [0, 2],
});

/** Linux only. `resourceUsage().maxRSS` would count the memory that this process had when it forked. */
const PROBE = `
  const fs = require('fs');
  const peak = () => /VmHWM:\\s*(\\d+)/.exec(fs.readFileSync('/proc/self/status', 'utf8'))[1];
  process.on('exit', () => fs.writeFileSync('peak', peak()));
`;

const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1] as number;

export function race({ cwd, env, ours, peers, rounds, prepare }: Race): Result {
  const time = ({ line: [command = '', ...args], statuses = [0] }: Runner, more = {}): number => {
    prepare?.();
    const start = performance.now();
    const { status, stderr } = spawnSync(command, args, {
      cwd,
      env: { PATH: process.env.PATH, HOME: cwd, CHECKPOINT_DISABLE: '1', ...env, ...more },
      maxBuffer: 2 ** 30,
    });
    if (!statuses.includes(status ?? -1)) throw new Error(`${command} ${args.join(' ')} exited ${status}: ${stderr}`);
    return performance.now() - start;
  };

  // This run is not timed. It also warms the caches, as a user's second run finds them.
  const [probe, peak] = [join(cwd, 'probe.cjs'), join(cwd, 'peak')];
  writeFileSync(probe, PROBE);
  time(ours, { NODE_OPTIONS: `--require ${JSON.stringify(probe)}` });

  const laps = Array.from(
    { length: rounds },
    () => [ours, ...Object.values(peers)].map((runner) => time(runner)) as [number, ...number[]],
  );
  return {
    milliseconds: median(laps.map(([own]) => own)),
    peakMegabytes: (Number(readFileSync(peak, 'utf8')) * 1024) / 1e6,
    ratios: Object.fromEntries(
      Object.keys(peers).map((name, at) => [name, median(laps.map((lap) => (lap[at + 1] as number) / lap[0]))]),
    ),
  };
}
