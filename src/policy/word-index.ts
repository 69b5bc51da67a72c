import { remember } from '../support/collections';

/** Finds, among thousands of patterns, the few that can match a text. */
export class WordIndex<T> {
  private readonly byPrefix = new Map<string, T[]>();
  private readonly lengths = new Set<number>();

  /** `prefixesOf` gives texts that each start a word of whatever the item matches. It is filed under the rarest. */
  constructor(items: readonly T[], prefixesOf: (item: T) => string[]) {
    const counts = new Map<string, number>();
    for (const prefix of items.flatMap(prefixesOf)) counts.set(prefix, (counts.get(prefix) ?? 0) + 1);
    const byRarity = (a: string, b: string): number => (counts.get(a) ?? 0) - (counts.get(b) ?? 0);
    for (const item of items) {
      const [rarest = ''] = prefixesOf(item).filter(Boolean).sort(byRarity);
      remember(this.byPrefix, rarest, () => []).push(item);
      this.lengths.add(rarest.length);
    }
  }

  candidatesFor(words: readonly string[]): T[] {
    const prefixes = new Set(words.flatMap((word) => [...this.lengths].map((length) => word.slice(0, length))));
    return [...prefixes].flatMap((prefix) => this.byPrefix.get(prefix) ?? []);
  }
}
