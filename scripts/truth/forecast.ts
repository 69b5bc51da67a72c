// Forecasts one bump, and checks on the way that nothing is changed and no secret is printed.
import { readdirSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Finding } from '../../src/diagnose/report';
import { exec } from '../../test/support/processes';
import { type Case, environmentOf, nameOf, pinsOf, type Versions } from './case';

const listingOf = (top: string): string =>
  readdirSync(top, { recursive: true, encoding: 'utf8' })
    .map((name) => `${name} ${statSync(join(top, name)).mtimeMs}`)
    .join('\n');

export async function forecast(setup: Case, bump: Versions, work: string): Promise<Finding[]> {
  const clone = join(work, 'clone');
  const before = listingOf(clone);
  const args = ['check', '--forecast', '--format=json', ...pinsOf(bump).map((pin) => `--provider=${pin}`)];
  if (setup.workspace) args.push(`--workspace=${setup.workspace}`);
  const { stdout, stderr } = await exec(process.execPath, [resolve('bin/tfdoctor.js'), ...args], {
    cwd: join(clone, setup.roots.at(-1) ?? ''),
    env: { ...environmentOf(setup, setup.from, bump), XDG_CACHE_HOME: join(work, '../cache') },
  });
  writeFileSync(join(work, `${nameOf(bump)}.forecast.json`), stdout);
  if (listingOf(clone) !== before) throw new Error(`The forecast changed ${clone}.`);
  if (/canary/.test(stdout + stderr)) throw new Error(`The forecast of ${clone} printed a secret.`);
  if (!stdout) throw new Error(stderr);
  const [target] = JSON.parse(stdout).targets;
  if (target.error) console.error(target.error);
  return target.findings;
}
