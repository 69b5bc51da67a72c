// Tunes V8, whose defaults suit a long-running server. Flags affect the whole process, so only the command sets them.

/** Below this, loading node:v8 costs more than it saves. */
const LARGE_BYTES = 2e6;

/** A run ends too soon to gain from heavy inlining. Limiting it saves a sixth of the CPU time at 10 MB. */
const INLINING = { name: 'max-inlined-bytecode-size-cumulative', tuned: 150, usual: 920 };

/**
 * Objects parsed from a state live long, so a large young generation is wasted. This saves an eighth of the memory at
 * 100 MB.
 */
const GROWTH = { name: 'semi-space-growth-factor', tuned: 1, usual: 2 };

/**
 * Nearly all that the examination of one state keeps is still in use at its end, so marking it again frees nothing.
 * If every instance is broken, this saves a tenth of a check.
 */
const OLD_GROWTH = { name: 'heap-growing-percent', tuned: 1000, usual: 0 };

function setFlags(to: 'tuned' | 'usual', flags: readonly (typeof GROWTH)[]): void {
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  for (const flag of flags) setFlagsFromString(`--${flag.name}=${flag[to]}`);
}

let isTuned = false;

export function tuneEngineFor(byteCount: number): void {
  if (byteCount < LARGE_BYTES) return;
  setFlags('tuned', [INLINING, GROWTH]);
  // A code cache may be saved on exit, and is accepted only under the flags that it was saved with.
  if (!isTuned) process.prependOnceListener('exit', () => setFlags('usual', [INLINING, GROWTH, OLD_GROWTH]));
  isTuned = true;
}

let reads = 0;

/** A second state, or a provider that runs, leaves garbage behind. The old generation is then collected as usual. */
export function tuneEngineForRules(byteCount: number, runsProviders: boolean): void {
  tuneEngineFor(byteCount);
  reads++;
  if (isTuned) setFlags(reads > 1 || runsProviders ? 'usual' : 'tuned', [OLD_GROWTH]);
}
