// Looks for new rules: builds instances from an older release's schema, and replays them through a newer one.
import { appendFileSync, writeFileSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { count } from '../src/support/words';
import { mineProvider, type PairResult } from './mine/provider';
import { buildsByMajor, inOrder, majorPairs, type Pair, PROVIDERS, runnable, stepPairs } from './mine/releases';

const USAGE = `npm run mine -- TYPE OLD NEW   one pair of releases, such as: google 4.84.0 5.42.0
npm run mine -- TYPE           the major versions of one provider
npm run mine -- --all          those of every provider that conda-forge has in more than one

--step N        compare every Nth build instead of the ends of the major versions
--sources DIR   take ids from the manuals in the clones DIR/terraform-provider-TYPE
--json FILE     write each pair as a line of JSON, with the failing instances and all that the provider said
--discard       delete each build after use`;

const OPTIONS = {
  all: { type: 'boolean' },
  step: { type: 'string' },
  sources: { type: 'string' },
  json: { type: 'string' },
  discard: { type: 'boolean' },
} as const;

function print({ provider, older, newer, types, samples, candidates }: PairResult): void {
  const totals = [count(types.length, 'type'), count(samples, 'instance'), count(candidates.length, 'candidate')];
  console.log(`${provider} ${older} -> ${newer}: ${totals.join(', ')}`);
  for (const { sample, kind, cause, path, shapes, quotesSample, retyped } of candidates) {
    const notes = [...shapes, ...(quotesSample ? ['quotes a made-up value'] : [])].join(', ');
    console.log(`  ${kind} ${sample.type} v${sample.version}${path ? ` at ${path}` : ''}: ${cause} (${notes})`);
    for (const change of retyped) console.log(`      ${change}`);
  }
}

async function pairsOf(provider: string, step: string | undefined): Promise<Pair[]> {
  const majors = await runnable(provider, buildsByMajor(provider));
  return step ? stepPairs(majors.flat(), Number(step)) : majorPairs(majors);
}

async function main(): Promise<void> {
  const { values, positionals } = parseArgs({ allowPositionals: true, options: OPTIONS });
  const [type, older, newer] = positionals;
  const fits = (values.all ? [0] : [1, 3]).includes(positionals.length) && /^[1-9]\d*$/.test(values.step ?? '1');
  if (!fits) throw new Error(USAGE);
  if (older && newer && inOrder([older, newer]).join() !== [older, newer].join())
    throw new Error('OLD and NEW must be whole versions, and OLD the lower.');
  if (values.json) writeFileSync(values.json, '');
  for (const provider of type ? [type] : PROVIDERS) {
    const pairs = older && newer ? [{ older, newer }] : await pairsOf(provider, values.step);
    for await (const result of mineProvider(provider, pairs, values)) {
      print(result);
      if (values.json) appendFileSync(values.json, `${JSON.stringify(result)}\n`);
    }
  }
}

main().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
