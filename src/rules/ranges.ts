import { compareReleases, compareTo, parseVersion, type Version } from '../terraform/version';

/** Affected versions. Only `fixed` and `through` end a range. */
export interface VersionRange {
  /** The first affected version. If it is absent, all earlier versions are affected. */
  readonly introduced?: string;
  /** The first version that is no longer affected. */
  readonly fixed?: string;
  /** The last affected version, where the fault is known to end but the next release is not one to advise. */
  readonly through?: string;
  /** The last version that was seen to fail. No fix is known, so later versions are untested and not clear. */
  readonly last?: string;
  /** The release to advise, where that is not `fixed` itself. */
  readonly recommended?: string;
  /** For a rule that names several providers: the one that this range is for. */
  readonly provider?: string;
}

/**
 * `near` is a prerelease of the first affected version, and `untested` is later than the last one seen to fail.
 * Either may have the fault.
 */
export type Standing = 'affected' | 'near' | 'untested' | 'before' | 'past' | 'unknown';

/** The ranges that hold for one of a rule's providers. Undefined for a rule that holds at any version. */
export const rangesFor = (
  ranges: readonly VersionRange[] | undefined,
  provider: string | undefined,
): VersionRange[] | undefined => ranges?.filter((range) => !range.provider || range.provider === provider);

const isAbove = (version: Version, bound: string | undefined): boolean =>
  bound !== undefined && compareTo(version, bound) > 0;

const hasReached = (version: Version, { introduced }: VersionRange): boolean =>
  introduced === undefined || compareTo(version, introduced) >= 0;

const isPast = (version: Version, { fixed, through }: VersionRange): boolean =>
  (fixed !== undefined && compareTo(version, fixed) >= 0) || isAbove(version, through);

/** Whether the version is affected or untested. A version is clear of a range only if this is false. */
export const mayContain = (range: VersionRange, version: Version): boolean =>
  hasReached(version, range) && !isPast(version, range);

/** Whether the version is known to be affected. */
export const contains = (range: VersionRange, version: Version): boolean =>
  mayContain(range, version) && !isAbove(version, range.last);

/**
 * The ranges that this version or a later one may fall in. An untested range is dropped once the version reaches a
 * later range.
 */
export function rangesAhead(version: Version | undefined, ranges: readonly VersionRange[]): VersionRange[] {
  if (!version) return [...ranges];
  const latest = ranges.findLastIndex((range) => hasReached(version, range));
  return ranges.filter((range, index) => (index < latest ? contains(range, version) : !isPast(version, range)));
}

export function standingOf(version: Version | undefined, ranges: readonly VersionRange[]): Standing {
  if (!version) return 'unknown';
  if (ranges.some((range) => contains(range, version))) return 'affected';
  const [next] = rangesAhead(version, ranges);
  if (!next) return 'past';
  if (hasReached(version, next)) return 'untested';
  const first = parseVersion(next.introduced as string) as Version;
  return !first.prerelease && compareReleases(version, first) === 0 ? 'near' : 'before';
}

/** The versions known to be affected, in the syntax of a Terraform version constraint. */
export function describeRange({ introduced, fixed, through, last = through }: VersionRange): string {
  if (introduced !== undefined && introduced === last) return introduced;
  const bounds = [introduced && `>= ${introduced}`, fixed && `< ${fixed}`, last && `<= ${last}`];
  return bounds.filter(Boolean).join(', ') || 'every version';
}

/** A version at which to try a rule. */
export const firstAffected = ({ introduced, last, through }: VersionRange): string =>
  introduced ?? last ?? through ?? '0.0.1';
