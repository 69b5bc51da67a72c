import { dirname, resolve, sep } from 'node:path';
import type { Finding } from '../diagnose/report';
import { folderMatcher, matchesWildcard } from '../support/glob';

export interface IgnoreEntry {
  readonly rule: string;
  readonly address?: string;
  readonly root?: string;
  readonly reason: string;
  readonly expires?: string;
}

/** What a run looked at. An entry that it could not have met is not stale. */
export interface Reach {
  readonly roots: readonly string[];
  /** The directories in which nothing was left out. */
  readonly tops: readonly string[];
  /** The ids of the rules whose depth was not asked for. */
  readonly unrunRules: readonly string[];
}

export class Ignores {
  private readonly entries;

  constructor(
    private readonly file: string,
    entries: readonly IgnoreEntry[],
  ) {
    const today = new Date().toISOString().slice(0, 10);
    this.entries = entries.map((entry) => ({
      ...entry,
      isAbout: entry.root ? folderMatcher([entry.root], dirname(file)) : () => true,
      hasExpired: entry.expires !== undefined && entry.expires < today,
      isUsed: false,
    }));
  }

  covers(root: string, { rule, address }: Finding): boolean {
    const matching = this.entries.filter(
      (entry) =>
        !entry.hasExpired &&
        matchesWildcard(entry.rule, rule) &&
        isWithin(entry.address, address) &&
        entry.isAbout(root),
    );
    for (const entry of matching) entry.isUsed = true;
    return matching.length > 0;
  }

  staleNotices({ roots, tops, unrunRules }: Reach): string[] {
    const isWhole = tops.some((top) => !resolve(top).startsWith(resolve(dirname(this.file)) + sep));
    return this.entries.flatMap(({ rule, address, root, expires, hasExpired, isUsed, isAbout }) => {
      const entry = `${this.file}: the ignore of ${rule}${address ? ` at ${address}` : ''}`;
      if (hasExpired) return `${entry} expired on ${expires}, and no longer holds.`;
      const wasInReach = isWhole || (root !== undefined && !root.includes('*') && roots.some(isAbout));
      const isStale = !isUsed && wasInReach && !unrunRules.some((id) => matchesWildcard(rule, id));
      return isStale ? `${entry} is stale: it matched nothing in this run.` : [];
    });
  }
}

/** A module's address covers its resources, and a resource's its instances. */
const isWithin = (pattern: string | undefined, address: string): boolean =>
  pattern === undefined || ['', '[*', '.*'].some((rest) => matchesWildcard(pattern + rest, address));
