// What is made of a state lives on, so a large young generation in V8 only takes memory: 30 MB more for a state of
// 100 MB, or an eighth. Flags are the whole process's, so the library sets none.

/** Below this, loading node:v8 costs more than it saves. */
const LARGE_BYTES = 2e6;

function setYoungGenerationGrowth(factor: number): void {
  (require('node:v8') as typeof import('node:v8')).setFlagsFromString(`--semi-space-growth-factor=${factor}`);
}

/** For a command that will parse the state again. */
export function tuneEngineFor(byteCount: number): void {
  if (byteCount >= LARGE_BYTES) setYoungGenerationGrowth(1);
}

/** Only for the parse that follows. With a finding in every instance, a small young generation takes a third longer. */
export function tuneEngineForOneParse(byteCount: number): void {
  if (byteCount < LARGE_BYTES) return;
  setYoungGenerationGrowth(1);
  queueMicrotask(() => setYoungGenerationGrowth(2));
}
