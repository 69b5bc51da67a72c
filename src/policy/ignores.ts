import { dirname, relative, resolve, sep } from 'node:path';
import type { Finding } from '../diagnose/report';
import { remember } from '../support/collections';
import { folderMatcher, matchesWildcard } from '../support/glob';
import { WordIndex } from './word-index';

export interface IgnoreEntry {
  readonly rule: string;
  readonly address?: string;
  readonly root?: string;
  readonly reason: string;
  readonly expires?: string;
}

/** What a run examined. An ignore is called stale only if the run could have matched it. */
export interface Reach {
  readonly roots: readonly string[];
  /** The directories in which nothing was left out. */
  readonly tops: readonly string[];
  /** The ids of the rules whose depth was not asked for. */
  readonly unrunRules: readonly string[];
}

export class Ignores {
  private readonly entries;
  private readonly index;

  constructor(
    private readonly file: string,
    entries: readonly IgnoreEntry[],
  ) {
    const today = new Date().toISOString().slice(0, 10);
    const matchers = new Map<string, (folder: string) => boolean>();
    const matcherOf = (root: string) => remember(matchers, root, () => folderMatcher([root], dirname(file)));
    this.entries = entries.map((entry) => ({
      ...entry,
      isAbout: (folder: string) => !entry.root || matcherOf(entry.root)(folder),
      hasExpired: entry.expires !== undefined && entry.expires < today,
      isUsed: false,
    }));
    this.index = new WordIndex(
      this.entries.filter(({ hasExpired }) => !hasExpired),
      prefixesOf,
    );
  }

  covers(root: string, { rule, address }: Finding): boolean {
    const words = [rule, address, relative(dirname(this.file), root)].flatMap(wordsOf);
    const matching = this.index
      .candidatesFor(words)
      .filter((entry) => matchesWildcard(entry.rule, rule) && isWithin(entry.address, address) && entry.isAbout(root));
    for (const entry of matching) entry.isUsed = true;
    return matching.length > 0;
  }

  staleNotices({ roots, tops, unrunRules }: Reach): string[] {
    const isWhole = tops.some((top) => !resolve(top).startsWith(resolve(dirname(this.file)) + sep));
    return this.entries.flatMap(({ rule, address, root, expires, hasExpired, isUsed, isAbout }) => {
      const entry = `${this.file}: the ignore of ${rule}${address ? ` at ${address}` : ''}`;
      if (hasExpired) return `${entry} expired on ${expires}, and no longer holds.`;
      if (isUsed) return [];
      const wasInReach = isWhole || (root !== undefined && !root.includes('*') && roots.some(isAbout));
      const isStale = wasInReach && !unrunRules.some((id) => matchesWildcard(rule, id));
      return isStale ? `${entry} is stale: it matched nothing in this run.` : [];
    });
  }
}

const wordsOf = (text: string): string[] => text.split(/[.[\]/\\]/);

/** The part of each word that comes before a wildcard. A root's glob is taken only as far as it is plain text. */
const prefixesOf = ({ rule, address = '', root = '' }: IgnoreEntry): string[] =>
  [rule, address, root.includes('|') ? '' : root.replace(/.?[^\w./ -].*/s, '')]
    .flatMap(wordsOf)
    .map((word) => word.replace(/\*.*/s, ''));

/** A module's address covers its resources, and a resource's its instances. */
const isWithin = (pattern: string | undefined, address: string): boolean =>
  pattern === undefined || ['', '[*', '.*'].some((rest) => matchesWildcard(pattern + rest, address));
