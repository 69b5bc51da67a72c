// Mines one provider. Releases run one at a time in rising order, each once.
import type { ResourceSchema } from '../../src/provider/schema';
import { Session } from '../../src/replay/session';
import { unique } from '../../src/support/collections';
import { type Candidate, candidatesAmong } from './candidates';
import { documentedIds } from './ids';
import { discardBuild, inOrder, type Pair, startRelease } from './releases';
import { retyped } from './retyped';
import { type Sample, Sampler } from './samples';

export interface MiningOptions {
  /** Where the providers' clones are. */
  readonly sources?: string;
  /** Delete each build after use. */
  readonly discard?: boolean;
}

export interface PairResult extends Pair {
  readonly provider: string;
  /** The types that both releases have. */
  readonly types: readonly string[];
  readonly samples: number;
  readonly candidates: readonly (Candidate & { readonly retyped: readonly string[] })[];
}

export async function* mineProvider(
  provider: string,
  pairs: readonly Pair[],
  { sources, discard }: MiningOptions,
): AsyncGenerator<PairResult> {
  const sampler = new Sampler();
  const sampled = new Map<string, Sample[]>();
  for (const version of inOrder(pairs.flatMap(({ older, newer }) => [older, newer]))) {
    const session = new Session(await startRelease(provider, version));
    try {
      for (const pair of pairs.filter(({ newer }) => newer === version))
        yield { provider, ...pair, ...(await minePair(sampled.get(pair.older) ?? [], session)) };
      if (pairs.some(({ older }) => older === version))
        sampled.set(version, await sampler.samplesOf(session, documentedIds(sources, provider, version)));
    } finally {
      session.provider.stop();
      if (discard) discardBuild(provider, version);
    }
  }
}

async function minePair(all: readonly Sample[], session: Session): Promise<Omit<PairResult, keyof Pair | 'provider'>> {
  const samples = all.filter(({ type }) => session.provider.schemaOf(type));
  const candidates = (await candidatesAmong(samples, session)).map((candidate) => {
    const { type, storedAs } = candidate.sample;
    return { ...candidate, retyped: retyped(storedAs, (session.provider.schemaOf(type) as ResourceSchema).type) };
  });
  return { types: unique(samples.map(({ type }) => type)), samples: samples.length, candidates };
}
