/** Below this, loading node:v8 costs more than it saves. */
const LARGE_BYTES = 2e6;

let isTuned = false;

/**
 * V8's defaults suit a server. A run is over before heavy inlining pays for its compiling, and what it makes of a
 * state lives on, so a large young generation only takes memory. Flags are the whole process's: the library sets none.
 */
export function tuneEngineFor(byteCount: number): void {
  if (isTuned || byteCount < LARGE_BYTES) return;
  isTuned = true;
  const { setFlagsFromString } = require('node:v8') as typeof import('node:v8');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=150');
  setFlagsFromString('--semi-space-growth-factor=1');
}
