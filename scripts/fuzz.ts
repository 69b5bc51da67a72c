// npm run fuzz [-- INPUTS [NAME]]: feeds damaged inputs to our own parsers. Any failure but a DoctorError is a fault.
import { DoctorError } from '../src/support/errors';
import { mutator } from './fuzz/mutate';
import { TARGETS } from './fuzz/targets';

const inputs = Number(process.argv[2] ?? 1_000_000);
const SLOW_MILLISECONDS = 2000;

async function main(): Promise<void> {
  for (const [name, { seeds, run }] of Object.entries(TARGETS).filter(([name]) =>
    name.includes(process.argv[3] ?? ''),
  )) {
    const next = mutator(seeds(), Number(process.env.FUZZ_SEED ?? 1));
    const faults = new Set<string>();
    let refused = 0;
    for (let done = 0; done < inputs; done++) {
      const input = next();
      const start = performance.now();
      try {
        await run(input);
        if (performance.now() - start > SLOW_MILLISECONDS) throw new Error('too slow');
      } catch (error) {
        const place = (error as Error).stack?.split('\n')[1] ?? '';
        if (error instanceof DoctorError) refused++;
        else if (faults.size < faults.add(place).size)
          console.log(`${name}: ${(error as Error).stack}\n${JSON.stringify(input.toString('latin1'))}\n`);
      }
    }
    console.log(`${name}: ${inputs} inputs, ${refused} refused, ${faults.size} faults`);
    if (faults.size > 0) process.exitCode = 1;
  }
}

main();
