/** Like `Promise.all(items.map(work))`, with at most `limit` under way. */
export async function mapLimited<T, R>(
  items: readonly T[],
  limit: number,
  work: (item: T) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  let next = 0;
  const worker = async (): Promise<void> => {
    while (next < items.length) {
      const index = next++;
      results[index] = await work(items[index] as T);
    }
  };
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  return results;
}

/** Runs work in the order that it comes, while its sizes add up to at most `limit`. Larger work runs alone. */
export function sizeLimiter(limit: number): <R>(size: number, work: () => Promise<R>) => Promise<R> {
  const waiting: { size: number; start(): void }[] = [];
  let used = 0;
  const fits = (size: number): boolean => used === 0 || used + size <= limit;
  return async (size, work) => {
    if (waiting.length === 0 && fits(size)) used += size;
    else await new Promise<void>((start) => waiting.push({ size, start }));
    try {
      return await work();
    } finally {
      used -= size;
      for (let next = waiting[0]; next && fits(next.size); next = waiting[0]) {
        used += next.size;
        waiting.shift()?.start();
      }
    }
  };
}
