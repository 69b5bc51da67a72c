import { describeError } from './errors';

const pending = new Set<() => void>();

function runPending(): void {
  const problems = closeAll([...pending].reverse());
  if (problems.length > 0) throw new Error(problems.join('\n'));
}

/** Runs every closer, even if one fails. Failures are returned and not thrown, so that the report is still printed. */
export const closeAll = (closers: readonly (() => void)[]): string[] =>
  closers.flatMap((close) => {
    try {
      close();
      return [];
    } catch (error) {
      return `Something could not be cleaned up: ${describeError(error)}`;
    }
  });

/** Makes sure that `cleanUp` runs once: when the returned function is called, or else when the process exits. */
export function cleanUpOnce(cleanUp: () => void): () => void {
  const once = (): void => {
    if (!pending.delete(once)) return;
    if (pending.size === 0) process.off('exit', runPending);
    cleanUp();
  };
  if (pending.size === 0) process.on('exit', runPending);
  pending.add(once);
  return once;
}
