// Replays samples as `check --replay` would, and keeps each distinct failure once.
import type { Outcome } from '../../src/replay/outcome';
import type { Session } from '../../src/replay/session';
import type { Instance } from '../../src/state/model';
import { parseState } from '../../src/state/parse';
import { groupBy } from '../../src/support/collections';
import { formatPath } from '../../src/support/json';
import { withValidValues } from './enums';
import type { Sample } from './samples';
import type { Shape } from './shapes';
import { MADE_UP } from './values';

export interface Candidate {
  readonly kind: 'panic' | 'error' | 'changed' | 'unchecked';
  readonly cause: string;
  readonly path?: string;
  readonly output?: string;
  /** The provider quotes a value that the sample made up, so a real one may well pass. */
  readonly quotesSample?: boolean;
  readonly shapes: readonly Shape[];
  /** The first sample that fails in this way. */
  readonly sample: Sample;
}

/** Removed types and lowered schema versions are left out, because comparing the schemas already shows them. */
export async function candidatesAmong(samples: readonly Sample[], session: Session): Promise<Candidate[]> {
  const found: Omit<Candidate, 'shapes'>[] = [];
  for (let round = samples; round.length > 0; ) {
    const outcomes = await session.replayInstances(instancesOf(round));
    round = round.flatMap((sample, index) => {
      const outcome = outcomes[index] as Outcome;
      const corrected = withValidValues(sample, outcome);
      const problem = corrected ? undefined : problemOf(outcome, sample);
      if (problem) found.push({ ...problem, sample });
      return corrected ?? [];
    });
  }
  const alike = groupBy(found, ({ sample, cause, path }) => `${sample.type} ${cause} ${path}`);
  return [...alike.values()].map((group) => ({ ...group[0], shapes: group.map(({ sample }) => sample.shape) }));
}

function instancesOf(samples: readonly Sample[]): Instance[] {
  const resources = samples.map(({ type, shape, version, attributes }) => ({
    mode: 'managed',
    type,
    name: shape,
    instances: [{ schema_version: version, attributes }],
  }));
  const state = parseState(Buffer.from(JSON.stringify({ version: 4, resources })), 'the samples');
  return state.resources.flatMap(({ instances }) => instances);
}

function problemOf(outcome: Outcome, { attributes }: Sample): Omit<Candidate, 'shapes' | 'sample'> | undefined {
  if (outcome.status === 'unchecked') return { kind: 'unchecked', cause: outcome.reason };
  if (outcome.status === 'passed')
    return outcome.changed && { kind: 'changed', cause: 'the value is lost', path: outcome.changed.join(', ') };
  const { kind, title, frames = [], path, output = '' } = outcome.failure;
  if (kind !== 'panic' && kind !== 'error') return undefined;
  return {
    kind,
    cause: [title, ...frames.slice(0, 1)].join(' in '),
    path: path && formatPath(path),
    output,
    quotesSample: output.includes(MADE_UP) || output.includes(String(attributes.id)),
  };
}
