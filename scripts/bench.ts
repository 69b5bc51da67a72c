// npm run bench [-- PATTERN]: prints the table of docs/figures.md, for the jobs whose names match.
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { FLEET_JOBS } from './bench/fleet-jobs';
import { FORECAST_JOBS } from './bench/forecast-jobs';
import { STATE_JOBS } from './bench/jobs';
import { PLAN_JOBS } from './bench/plan-jobs';
import { race } from './bench/race';
import { REPLAY_JOBS } from './bench/replay-jobs';
import { SURGERY_JOBS } from './bench/surgery-jobs';

const JOBS = [...STATE_JOBS, ...FLEET_JOBS, ...SURGERY_JOBS, ...REPLAY_JOBS, ...FORECAST_JOBS, ...PLAN_JOBS];
const wanted = new RegExp(process.argv[2] ?? '');

console.log(`${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}\n`);
console.log('| Job | Time | Peak memory | Times faster than |\n|---|--:|--:|---|');
for (const [name, job] of JOBS.filter(([name]) => wanted.test(name))) {
  const cwd = mkdtempSync(join(tmpdir(), 'tfdoctor-bench-'));
  try {
    const { milliseconds, peakMegabytes, ratios } = race({ cwd, ...job(cwd) });
    const against = Object.entries(ratios).map(([peer, ratio]) => `${peer} **${ratio.toFixed(1)}**`);
    console.log(
      `| ${name} | ${(milliseconds / 1000).toFixed(milliseconds < 1000 ? 3 : 1)} s | ${Math.round(peakMegabytes)} MB | ${against.join(', ')} |`,
    );
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
