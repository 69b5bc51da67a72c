const pending = new Set<() => void>();

function runPending(): void {
  for (const cleanUp of [...pending].reverse()) cleanUp();
}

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
