import fc from 'fast-check';

/** Seeded, so that a failure repeats. PROPERTY_SEED and PROPERTY_RUNS search further. */
export const holds = (property, numRuns = 200) =>
  fc.assert(property, {
    seed: Number(process.env.PROPERTY_SEED ?? 4),
    numRuns: Number(process.env.PROPERTY_RUNS ?? numRuns),
  });
