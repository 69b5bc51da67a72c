// The schema version that one resource type has in the releases of its provider.
import { compareTo, type Version } from '../../terraform/version';

export interface Observation {
  readonly release: string;
  readonly schemaVersion: number;
}

/** A history is written in rising order of release, as `5.0.0=0 5.100.0=0 6.0.0=1`. */
export const parseHistory = (text = ''): Observation[] =>
  [...text.matchAll(/(\S+)=(\d+)/g)].map(([, release, number]) => ({
    release: release as string,
    schemaVersion: Number(number),
  }));

export const formatHistory = (history: readonly Observation[]): string =>
  history.map(({ release, schemaVersion }) => `${release}=${schemaVersion}`).join(' ');

/** The highest schema version that a release can have, judged by its neighbours. Undefined outside the history. */
export function highestAt(history: readonly Observation[], version: Version): number | undefined {
  const below = history.findLast(({ release }) => compareTo(version, release) >= 0);
  const above = history.find(({ release }) => compareTo(version, release) <= 0);
  return below && above && Math.max(below.schemaVersion, above.schemaVersion);
}
