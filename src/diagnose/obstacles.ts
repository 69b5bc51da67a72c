// The findings that depend on a provider's version, and the releases that get past them.

import type { VersionRange } from '../rules/ranges';
import { mayContain } from '../rules/ranges';
import { groupBy } from '../support/collections';
import type { Provider } from '../terraform/provider-address';
import { parseVersion, type Version } from '../terraform/version';
import type { TracedFinding } from './traced-finding';

export const asVersion = (text = '0.0.0'): Version => parseVersion(text) as Version;

/** The findings of one rule that have the same version ranges. There may be thousands of them. */
export interface Obstacle {
  readonly first: TracedFinding;
  /** Whether each of them has a patch. */
  readonly isPatched: boolean;
}

export const isInvalidConfiguration = ({ rule }: TracedFinding): boolean => rule.id === 'plan/invalid';

export function obstaclesOf(findings: readonly TracedFinding[]): Map<Provider, Obstacle[]> {
  const versioned = findings.filter(
    ({ rule, draft, ranges, provider }) =>
      provider && rule.kind !== 'core' && draft.certainty !== 'possible' && ranges.length > 0,
  );
  const obstacles = [...groupBy(versioned, ({ ranges }) => ranges).values()]
    .flatMap((alike) => [...groupBy(alike, ({ rule }) => rule).values()])
    .map((alike) => ({ first: alike[0], isPatched: alike.every(({ patch }) => patch) }));
  return groupBy(obstacles, ({ first }) => first.provider as Provider);
}

/** The first release from `version` on that no range may affect. It is one that a rule knows to exist. */
export function nearestClear(version: Version, ranges: readonly VersionRange[]): Version | undefined {
  const blocking = ranges.find((range) => mayContain(range, version));
  if (!blocking) return version;
  const next = blocking.fixed && asVersion(blocking.recommended ?? blocking.fixed);
  return next && !mayContain(blocking, next) ? nearestClear(next, ranges) : undefined;
}

/** A later release that cures some findings and adds none. Faults that no release fixes are ignored. */
export function betterRelease(version: Version, obstacles: readonly Obstacle[]): Version | undefined {
  const ranges = obstacles
    .flatMap(({ first }) => first.ranges)
    .filter((range) => range.fixed || !mayContain(range, version));
  const better = nearestClear(version, ranges);
  return better === version ? undefined : better;
}
