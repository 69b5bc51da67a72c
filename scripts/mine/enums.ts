// Schemas do not list the values of an enumeration, but a provider that refuses a made-up one often does.
import type { Outcome } from '../../src/replay/outcome';
import type { Sample } from './samples';

const REFUSAL = /Path: (?:\S*\.)?(\w+)\s+Given Value: (\S*)\s+Valid Values: \[(\S+?)[ \]]/g;

/** The sample with a valid value for each that was refused. Undefined if that changes nothing. */
export function withValidValues(sample: Sample, outcome: Outcome): Sample | undefined {
  if (outcome.status !== 'failed') return undefined;
  const before = JSON.stringify(sample.attributes);
  const after = [...(outcome.failure.output ?? '').matchAll(REFUSAL)].reduce(
    (json, [, name, given, valid]) => json.replaceAll(`"${name}":"${given}"`, `"${name}":${JSON.stringify(valid)}`),
    before,
  );
  return after === before ? undefined : { ...sample, attributes: JSON.parse(after) };
}
