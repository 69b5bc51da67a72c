// The byte scanner is slow until V8 has compiled it. So the first small state of a process is validated by JSON.parse,
// and its brackets are paired by a pattern. That saves about a tenth of a small check.
import { orElse } from '../support/errors';

const MOST_BYTES = 500_000;
const UP_TO_BRACKET = /[^"[\]{}]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"[\]{}]*)*/y;

let isFirst = true;

/** One character for each byte. Undefined unless this is the first state, and is small and valid. */
export function textOfFirstSmall(bytes: Buffer): string | undefined {
  if (!isFirst || bytes.length > MOST_BYTES) return undefined;
  isFirst = false;
  const text = bytes.toString('latin1');
  return orElse(undefined, () => JSON.parse(text) && text);
}

/** The end of the object or array at `start` in valid JSON. Undefined if it is nested deeper than `most`. */
export function endOfContainer(text: string, start: number, most: number): number | undefined {
  let at = start;
  for (let depth = 0; ; at = UP_TO_BRACKET.lastIndex) {
    depth += text[at] === '{' || text[at] === '[' ? 1 : -1;
    if (depth === 0) return at + 1;
    if (depth > most) return undefined;
    UP_TO_BRACKET.lastIndex = at + 1;
    UP_TO_BRACKET.test(text);
  }
}
