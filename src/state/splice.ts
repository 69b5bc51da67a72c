import type { Span } from './json-scanner';

export interface Splice extends Span {
  readonly insert: Buffer;
}

export const NOTHING = Buffer.alloc(0);

export function applySplices(bytes: Buffer, splices: readonly Splice[]): Buffer {
  const growth = splices.reduce((sum, { start, end, insert }) => sum + insert.length - (end - start), 0);
  const result = Buffer.allocUnsafe(bytes.length + growth);
  let read = 0;
  let written = 0;
  for (const { start, end, insert } of splices.toSorted((a, b) => a.start - b.start)) {
    if (start < read) throw new Error('splices overlap');
    written += bytes.copy(result, written, read, start);
    written += insert.copy(result, written);
    read = end;
  }
  bytes.copy(result, written, read);
  return result;
}

/** Removes some items of a list or object, each with one comma, and keeps the layout of the rest. */
export function removals<T extends Span>(
  bytes: Buffer,
  items: readonly T[],
  isRemoved: (item: T) => boolean,
): Splice[] {
  const [first, last] = [items[0], items.at(-1)];
  if (!first || !last) return [];
  const firstKept = items.findIndex((item) => !isRemoved(item));
  if (firstKept < 0) {
    let [start, end] = [first.start, last.end];
    while ((bytes[start - 1] as number) <= 0x20) start--;
    while ((bytes[end] as number) <= 0x20) end++;
    return [{ start, end, insert: NOTHING }];
  }
  return items.flatMap((item, index) => {
    if (!isRemoved(item)) return [];
    return index < firstKept
      ? { start: item.start, end: (items[index + 1] as T).start, insert: NOTHING }
      : { start: (items[index - 1] as T).end, end: item.end, insert: NOTHING };
  });
}
