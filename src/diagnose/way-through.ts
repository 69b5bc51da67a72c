import { contains, describeRange, type VersionRange } from '../rules/ranges';
import { groupBy, remember, unique } from '../support/collections';
import { displayName, type Provider } from '../terraform/provider-address';
import { compareTo, parseVersion, type Version } from '../terraform/version';
import type { WayThrough } from './report';
import type { TracedFinding } from './traced-finding';

const parsed = (text = '0.0.0'): Version => parseVersion(text) as Version;

export function waysThrough(
  findings: readonly TracedFinding[],
  versionOf: (provider: Provider) => Version | undefined,
): WayThrough[] {
  const obstacles = findings.filter(
    ({ rule, draft, ranges }) => rule.kind !== 'core' && draft.certainty !== 'possible' && ranges.length > 0,
  );
  return [...groupBy(obstacles, ({ provider }) => provider as Provider)].map(([provider, found]) => {
    const avoid = new Map<string, { range: VersionRange; rules: Set<string> }>();
    const seen = new Set<readonly VersionRange[]>();
    for (const { rule, ranges } of found) {
      for (const range of seen.has(ranges) ? [] : ranges) {
        remember(avoid, describeRange(range), () => ({ range, rules: new Set<string>() })).rules.add(rule.id);
      }
      seen.add(ranges);
    }
    const sorted = [...avoid].sort(([, a], [, b]) =>
      compareTo(parsed(a.range.introduced), b.range.introduced ?? '0.0.0'),
    );
    const version = versionOf(provider);
    const ranges = sorted.map(([, { range }]) => range);
    return {
      provider: displayName(provider),
      version: version?.text ?? null,
      avoid: sorted.map(([versions, { rules }]) => ({ versions, rules: [...rules] })),
      nearestClear: version ? nearestClear(version, ranges) : null,
      // Where a later release reads the state as it is, no stop on the way is needed.
      passThrough: unique(found.flatMap(({ rule, ranges }) => (ranges.at(-1)?.fixed ? [] : (rule.via ?? [])))).sort(
        (a, b) => compareTo(parsed(a), b),
      ),
    };
  });
}

/** Names only releases that a rule knows to exist. */
function nearestClear(version: Version, ranges: readonly VersionRange[]): string | null {
  const blocking = ranges.find((range) => contains(range, version));
  if (!blocking) return version.text;
  const next = blocking.recommended ?? blocking.fixed;
  return next && !contains(blocking, parsed(next)) ? nearestClear(parsed(next), ranges) : null;
}
