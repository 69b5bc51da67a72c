// npm run truth [-- [--keep FOLDER] CASE...]: measures the forecast against real plans, for docs/figures.md.
//
// A case is a folder with a configuration and a case.json; see truth/case.ts. The default is all of truth/cases.
// Each case is applied on a server on loopback, and really planned at its old versions and after each bump.
// Then each bump is forecast on a fresh clone without credentials. With --keep, the real plans are kept in FOLDER,
// and a later run only forecasts again.
import { existsSync, readdirSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { folder, removeScratch } from '../test/support/processes';
import { nameOf, readCase } from './truth/case';
import { forecast } from './truth/forecast';
import { readTruth, recordTruth, truthFile } from './truth/real-plans';
import { type Score, score } from './truth/score';

const CASES = 'scripts/truth/cases';
const { values, positionals } = parseArgs({ options: { keep: { type: 'string' } }, allowPositionals: true });
const sources = positionals.length > 0 ? positionals : readdirSync(CASES).map((name) => join(CASES, name));
const kept = resolve(values.keep ?? folder());
const totals = new Map<string, number>();
const count = (name: string, more: number): unknown => totals.set(name, (totals.get(name) ?? 0) + more);

function show(title: string, result: Score): void {
  const problems = result.firm.length + result.noted.length + result.missed.length;
  console.log(`${title}: ${problems || 'no'} real problems`);
  count('bumps', 1);
  count('healthy bumps', Number(problems === 0));
  for (const [name, items] of Object.entries(result)) {
    if (items.length > 0) console.log(`  ${name}: ${items.join(', ')}`);
    count(name, items.length);
  }
}

async function measure(): Promise<void> {
  for (const source of sources) {
    const [setup, work] = [readCase(source), join(kept, basename(source))];
    if (!existsSync(truthFile(work))) await recordTruth(source, setup, work);
    for (const bump of setup.bumps) {
      const result = score(readTruth(work, bump), await forecast(setup, bump, work));
      show(`${basename(source)}, ${setup.cli}, ${nameOf(bump)}`, result);
    }
  }
  console.table(Object.fromEntries(totals));
}

measure().finally(removeScratch);
