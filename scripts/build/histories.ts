// Joins what the sampled builds say about schema versions with the releases at which those versions changed.
import { formatHistory, type Observation, parseHistory } from '../../src/checkers/schemas/history';
import type { Removal } from '../../src/checkers/schemas/table';
import { compareTo, parseVersion, type Version } from '../../src/terraform/version';
import { runsOf, type Samples } from './samples';

/** A file of src/checkers/schemas/changes. */
export interface Changes {
  /** The newest release that was examined. Up to it, a type that is not listed keeps its last sampled version. */
  readonly newest: string;
  /** For each type whose schema version changed, the releases on both sides of each change. */
  readonly types: Readonly<Record<string, string>>;
}

const byRelease = (a: Observation, b: Observation): number => compareTo(parseVersion(a.release) as Version, b.release);

export function historiesOf(
  samples: Samples,
  changes: Changes,
  removals: Readonly<Record<string, Removal>>,
): Record<string, string> {
  const histories = Object.keys(samples.types).map((type) => {
    const history = [...sampled(samples, type), ...parseHistory(changes.types[type])].sort(byRelease);
    checkAgreement(type, history);
    const isStillThere = !removals[type] || removals[type].fixed;
    if (isStillThere) history.push({ ...(history.at(-1) as Observation), release: changes.newest });
    return [type, formatHistory(endsOfRuns(history))];
  });
  return Object.fromEntries(histories);
}

const sampled = (samples: Samples, type: string): Observation[] =>
  runsOf(samples, type).flatMap(({ first, last, schemaVersion }) =>
    schemaVersion === undefined ? [] : [first, last].map((release) => ({ release, schemaVersion })),
  );

function checkAgreement(type: string, history: readonly Observation[]): void {
  const disputed = history.find((one, index) => {
    const next = history[index + 1];
    return next?.release === one.release && next.schemaVersion !== one.schemaVersion;
  });
  if (disputed) throw new Error(`the changes and the build of ${disputed.release} disagree about ${type}`);
}

const endsOfRuns = (history: readonly Observation[]): Observation[] =>
  history.filter(({ schemaVersion }, index) =>
    [history[index - 1], history[index + 1]].some((neighbour) => neighbour?.schemaVersion !== schemaVersion),
  );
