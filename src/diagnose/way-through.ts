import { describeRange, mayContain, type VersionRange } from '../rules/ranges';
import { unique } from '../support/collections';
import { displayName, type Provider } from '../terraform/provider-address';
import { compareTo, type Version } from '../terraform/version';
import type { Bump } from './bump';
import { asVersion, isInvalidConfiguration, nearestClear, type Obstacle, obstaclesOf } from './obstacles';
import type { WayThrough } from './report';
import type { TracedFinding } from './traced-finding';

interface Stretch extends VersionRange {
  readonly rules: readonly string[];
}

export function waysThrough(findings: readonly TracedFinding[], bumpOf: (provider: Provider) => Bump): WayThrough[] {
  // An invalid line is mended in the configuration, and says nothing of which releases can take the state.
  const inState = findings.filter((traced) => !isInvalidConfiguration(traced));
  return [...obstaclesOf(inState)].map(([provider, obstacles]) => {
    const { from, to } = bumpOf(provider);
    const ranges = obstacles.flatMap(({ first }) => first.ranges);
    const inTheWay = obstacles.filter(({ first }) => to && first.ranges.some((range) => mayContain(range, to)));
    const oldest = from && to && compareTo(from, to.text) < 0 ? from : undefined;
    return {
      provider: displayName(provider),
      version: to?.text ?? null,
      avoid: joined(obstacles, oldest).map(({ rules, ...range }) => ({ versions: describeRange(range), rules })),
      nearestClear: (to && nearestClear(to, ranges)?.text) ?? null,
      ...(inTheWay.length > 0 && inTheWay.every(({ isPatched }) => isPatched) && { patchable: true }),
      passThrough: unique(obstacles.flatMap(stopFor)).sort((a, b) => compareTo(asVersion(a), b)),
    };
  });
}

/** No intermediate release is needed if a patch cures the fault, or if a later release reads the state as it is. */
export const stopFor = ({ first: { rule, ranges }, isPatched }: Obstacle): string[] =>
  rule.via && !isPatched && !ranges.at(-1)?.fixed ? [rule.via] : [];

/** Joins the ranges that touch. Releases before `oldest`, the one in use, are of no interest. */
function joined(obstacles: readonly Obstacle[], oldest: Version | undefined): Stretch[] {
  const stretches = obstacles
    .flatMap(({ first: { rule, ranges } }) =>
      ranges.map(({ introduced, fixed, through, last }): Stretch => {
        const isBehind = oldest && compareTo(oldest, introduced ?? '0.0.0') > 0;
        // What a provider was seen to do holds for that release alone. A rule's range is open until a fix is known.
        const end = rule.kind === 'provider' ? { fixed, through } : { through: through ?? last };
        return { introduced: isBehind ? oldest.text : introduced, ...end, rules: [rule.id] };
      }),
    )
    .sort((a, b) => compareTo(asVersion(a.introduced), b.introduced ?? '0.0.0'));
  const result: Stretch[] = [];
  for (const next of stretches) {
    const previous = result.at(-1);
    const end = previous?.fixed ?? previous?.through;
    if (!previous || (end && compareTo(asVersion(next.introduced), end) > 0)) result.push(next);
    else {
      const { fixed, through } = endsLater(next, previous) ? next : previous;
      result[result.length - 1] = { ...previous, fixed, through, rules: unique([...previous.rules, ...next.rules]) };
    }
  }
  return result;
}

function endsLater(a: VersionRange, b: VersionRange): boolean {
  const [endOfA, endOfB] = [a.fixed ?? a.through, b.fixed ?? b.through];
  if (!endOfA || !endOfB) return !endOfA;
  const order = compareTo(asVersion(endOfA), endOfB);
  return order === 0 ? a.through !== undefined : order > 0;
}
