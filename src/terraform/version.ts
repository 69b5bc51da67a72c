import { remember } from '../support/collections';

export interface Version {
  readonly text: string;
  readonly numbers: readonly [number, number, number];
  readonly prerelease: string | undefined;
}

/** Accepts a leading `v`, and fills a missing minor or patch number with 0. */
export function parseVersion(text: string): Version | undefined {
  const parts = /^v?(\d+)(?:\.(\d+))?(?:\.(\d+))?(?:-([\dA-Za-z.-]+))?(?:\+[\dA-Za-z.-]+)?$/.exec(text);
  if (!parts) return undefined;
  const [, major, minor = 0, patch = 0, prerelease] = parts;
  const numbers = [Number(major), Number(minor), Number(patch)] as const;
  return { text: numbers.join('.') + (prerelease ? `-${prerelease}` : ''), numbers, prerelease };
}

export const compareReleases = ({ numbers: a }: Version, { numbers: b }: Version): number =>
  a[0] - b[0] || a[1] - b[1] || a[2] - b[2];

export function compareVersions(a: Version, b: Version): number {
  if (a.prerelease && b.prerelease) return compareReleases(a, b) || compareTags(a.prerelease, b.prerelease);
  return compareReleases(a, b) || Number(!a.prerelease) - Number(!b.prerelease);
}

// Providers tag rc9 and then rc10, which plain semantic versioning would put the other way round.
function compareTags(a: string, b: string): number {
  const [left, right] = [a, b].map((tag) => tag.replace(/\d+/g, (digits) => digits.padStart(12, '0'))) as [
    string,
    string,
  ];
  return left < right ? -1 : Number(left > right);
}

const parsed = new Map<string, Version | undefined>();

/** Compares with a version written in a rule. There are few of those, and each finding asks again. */
export const compareTo = (version: Version, other: string): number =>
  compareVersions(version, remember(parsed, other, parseVersion) as Version);

/** Whether Terraform would accept the version. Undefined for a constraint that it could not read. */
export function satisfies(version: Version, constraint: string): boolean | undefined {
  let isPinned = false;
  let holds = true;
  for (const part of constraint.split(',')) {
    const [, operator = '=', text = ''] = /^\s*(~>|!=|[<>]=?|=)?\s*(\d\S*)\s*$/.exec(part) ?? [];
    const bound = parseVersion(text);
    if (!bound) return undefined;
    const order = compareVersions(version, bound);
    const fixedNumbers = /^\d+\.\d+\.\d/.test(text) ? 2 : 1;
    const outcomes: Record<string, boolean> = {
      '=': order === 0,
      '!=': order !== 0,
      '<': order < 0,
      '<=': order <= 0,
      '>': order > 0,
      '>=': order >= 0,
      '~>': order >= 0 && bound.numbers.slice(0, fixedNumbers).every((number, at) => number === version.numbers[at]),
    };
    holds &&= outcomes[operator] as boolean;
    isPinned ||= operator === '=';
  }
  // A prerelease is only ever chosen by an exact pin.
  return holds && (isPinned || !version.prerelease);
}

/** The version that a constraint names exactly, if it does. Terraform reads `1.2` as `= 1.2.0`. */
export const exactVersionIn = (constraint: string): Version | undefined =>
  parseVersion(/(?:^|,)\s*=?\s*(\d[^\s,]*)/.exec(constraint)?.[1] ?? '');
