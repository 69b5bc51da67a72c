import { compareReleases, compareTo, parseVersion, type Version } from '../terraform/version';

/** Affected versions. With neither `fixed` nor `last`, no release is known to end it. */
export interface VersionRange {
  /** The first affected version. Absent: all earlier ones are. */
  readonly introduced?: string;
  /** The first version that is no longer affected. */
  readonly fixed?: string;
  /** The last version known to be affected, where no fix has been identified. */
  readonly last?: string;
  /** The release to advise, where that is not `fixed` itself. */
  readonly recommended?: string;
  /** For a rule that names several providers: the one that this range is for. */
  readonly provider?: string;
}

/** `near` is a prerelease of the first affected version, which may or may not have the fault. */
export type Standing = 'affected' | 'near' | 'before' | 'past' | 'unknown';

/** Those that hold for one of a rule's providers. Undefined for a rule that holds at any version. */
export const rangesFor = (
  ranges: readonly VersionRange[] | undefined,
  provider: string | undefined,
): VersionRange[] | undefined => ranges?.filter((range) => !range.provider || range.provider === provider);

export const isPast = (version: Version, { fixed, last }: VersionRange): boolean =>
  (fixed !== undefined && compareTo(version, fixed) >= 0) || (last !== undefined && compareTo(version, last) > 0);

export const contains = (range: VersionRange, version: Version): boolean =>
  !isPast(version, range) && (range.introduced === undefined || compareTo(version, range.introduced) >= 0);

export function standingOf(version: Version | undefined, ranges: readonly VersionRange[]): Standing {
  if (!version) return 'unknown';
  if (ranges.some((range) => contains(range, version))) return 'affected';
  const next = ranges.find((range) => !isPast(version, range));
  const first = next?.introduced && parseVersion(next.introduced);
  if (!first) return 'past';
  return !first.prerelease && compareReleases(version, first) === 0 ? 'near' : 'before';
}

/** In the syntax of a Terraform version constraint. */
export function describeRange({ introduced, fixed, last }: VersionRange): string {
  if (introduced !== undefined && introduced === last) return introduced;
  const bounds = [introduced && `>= ${introduced}`, fixed && `< ${fixed}`, last && `<= ${last}`];
  return bounds.filter(Boolean).join(', ') || 'every version';
}
