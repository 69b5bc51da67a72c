// The directories that a search leaves out. As in a .gitignore, the last pattern that matches decides.
import { resolve } from 'node:path';
import { folderMatcher } from '../support/glob';

export interface ExcludeList {
  /** The directory that the patterns are relative to. */
  readonly folder: string;
  readonly exclude: readonly string[];
}

interface Pattern {
  readonly isNegated: boolean;
  matches(folder: string): boolean;
  /** Whether this is the `a` of `a/**`. It is no root to examine, but a later "!" can bring back what is in it. */
  isParent(folder: string): boolean;
}

export class Exclusions {
  private readonly patterns: readonly Pattern[];
  private readonly excluded = new Set<string>();

  constructor(lists: readonly ExcludeList[]) {
    this.patterns = lists.flatMap(({ folder, exclude }) => exclude.map((text) => parsePattern(text, folder)));
  }

  /** How many directories were left out. One counts once, whatever is in it. */
  get count(): number {
    return this.excluded.size;
  }

  /** Whether the search stays out of the directory altogether. */
  skips(folder: string): boolean {
    const mayBringBack = this.patterns.some(({ isNegated }) => isNegated);
    return this.decide(folder, ({ matches, isParent }) => matches(folder) && !(mayBringBack && isParent(folder)));
  }

  /** Whether a root that the search has come to is left out. */
  leavesOut(folder: string): boolean {
    return this.decide(folder, ({ matches }) => matches(folder));
  }

  private decide(folder: string, applies: (pattern: Pattern) => boolean): boolean {
    const isExcluded = this.patterns.findLast(applies)?.isNegated === false;
    if (isExcluded) this.excluded.add(resolve(folder));
    return isExcluded;
  }
}

function parsePattern(text: string, base: string): Pattern {
  // "!(a|b)" is a glob of its own, which matches any other name.
  const isNegated = /^![^(]/.test(text);
  const glob = text.slice(isNegated ? 1 : 0);
  // A name without a slash matches at any depth.
  const globs = /\/./.test(glob) ? [glob.replace(/^\//, '')] : [glob, `**/${glob}`];
  const matches = folderMatcher(globs, base);
  const contents = globs.filter((each) => /\/\*\*\/?$/.test(each)).map((each) => each.replace(/\/?$/, '/*'));
  const isInside = contents.length > 0 ? folderMatcher(contents, base) : matches;
  return { isNegated, matches, isParent: (folder) => !isInside(folder) };
}
