// Loops over bytes are slow until V8 has compiled them, and compiling them takes longer than reading a small state.
// So the first small state of a process is validated by JSON.parse and scanned by patterns, which saves a
// fourteenth of a small check.
import { orElse } from '../support/errors';
import { JsonScanner, MAX_DEPTH } from './json-scanner';

const MOST_BYTES = 500_000;
const SPACE = /[ \n\r\t]+/y;
const UP_TO_BRACKET = /[^"[\]{}]*(?:"[^"\\]*(?:\\.[^"\\]*)*"[^"[\]{}]*)*/y;

let isFirst = true;

export function scannerFor(bytes: Buffer): JsonScanner {
  if (!isFirst || bytes.length > MOST_BYTES) return new JsonScanner(bytes);
  isFirst = false;
  const text = bytes.toString('latin1');
  return orElse(false, () => JSON.parse(text)) ? new TextScanner(bytes, text) : new JsonScanner(bytes);
}

/** For valid JSON only. `text` has one character for each byte. */
export class TextScanner extends JsonScanner {
  constructor(
    bytes: Buffer,
    private readonly text: string,
  ) {
    super(bytes);
  }

  /** Tries all the bytes, and then those of a member's key. */
  override agreement(earlier: number, at: number, most: number): number {
    const { text } = this;
    if (text.startsWith(text.slice(earlier, earlier + most), at)) return most;
    const key = text.slice(earlier, text.indexOf(':', earlier) + 1);
    return text.startsWith(key, at) ? key.length : 0;
  }

  override endOfValue(start: number): number {
    const { text } = this;
    if (text[start] !== '{' && text[start] !== '[') return super.endOfValue(start);
    for (let at = start, depth = 0; depth <= MAX_DEPTH; at = endOfMatch(UP_TO_BRACKET, text, at + 1)) {
      depth += text[at] === '{' || text[at] === '[' ? 1 : -1;
      if (depth === 0) return at + 1;
    }
    return super.endOfValue(start);
  }

  override tokenFrom(at: number): number {
    return (this.bytes[at] as number) <= 0x20 ? endOfMatch(SPACE, this.text, at) : at;
  }
}

function endOfMatch(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  pattern.test(text);
  return pattern.lastIndex;
}
