// Walks through JSON in its bytes, and validates what it passes.
import { endOfSpace, endOfValue, JsonSyntaxError, MAX_DEPTH } from './json-grammar';

export { JsonSyntaxError, MAX_DEPTH };

/** Byte offsets; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const OPEN_OBJECT = 0x7b;
export const OPEN_ARRAY = 0x5b;
const CLOSE_OBJECT = 0x7d;
const CLOSE_ARRAY = 0x5d;
export const COMMA = 0x2c;
const COLON = 0x3a;

/** A cursor that always rests on the first byte of a token. */
export class JsonScanner {
  readonly view: DataView;
  private readonly length: number;
  at: number;
  /** Where the last value or key ended, before any space. */
  end = 0;

  constructor(
    readonly bytes: Buffer,
    start = 0,
  ) {
    this.length = bytes.length;
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = endOfSpace(this.view, this.length, start);
  }

  get next(): number | undefined {
    return this.bytes[this.at];
  }

  /** Steps into the object or array under the cursor. False if it is empty, and then the cursor is past it. */
  enter(): boolean {
    const closer = this.next === OPEN_OBJECT ? CLOSE_OBJECT : CLOSE_ARRAY;
    this.moveTo(this.at + 1);
    if (this.next !== closer) return true;
    this.moveTo(this.at + 1);
    return false;
  }

  nextMember(): boolean {
    return this.nextItem(CLOSE_OBJECT);
  }

  nextElement(): boolean {
    return this.nextItem(CLOSE_ARRAY);
  }

  /** Passes a key and its colon. Returns the offset just past the colon. */
  skipKey(): number {
    if (this.next !== QUOTE) throw new JsonSyntaxError(this.at);
    this.skipValue();
    if (this.bytes[this.at] !== COLON) throw new JsonSyntaxError(this.at);
    const pastColon = this.at + 1;
    this.at = this.tokenFrom(pastColon);
    return pastColon;
  }

  /** At least this many bytes at `at` are the same as those at `earlier`. There is no need to count past `most`. */
  agreement(earlier: number, at: number, most: number): number {
    const { view } = this;
    const last = Math.min(most - 1, this.length - at - 8) | 0;
    let same = 0;
    // The earlier bytes are valid JSON and so never read as zero, whose two signs would compare as equal.
    while (same <= last && view.getFloat64((at + same) | 0, true) === view.getFloat64((earlier + same) | 0, true))
      same = (same + 8) | 0;
    if (same > last) return same;
    for (const end = same + 8; same < end; same = (same + 4) | 0) {
      const difference = view.getInt32((at + same) | 0, true) ^ view.getInt32((earlier + same) | 0, true);
      if (difference !== 0) return same + ((31 - Math.clz32(difference & -difference)) >> 3);
    }
    return same;
  }

  skipValue(): void {
    this.moveTo(this.endOfValue(this.at));
  }

  endOfValue(at: number): number {
    return endOfValue(this.view, this.length, at);
  }

  takeValue(): Span {
    const start = this.at;
    this.skipValue();
    return { start, end: this.end };
  }

  expectEnd(): void {
    if (this.at < this.length) throw new JsonSyntaxError(this.at);
  }

  /** To the first token at or after `end`. */
  moveTo(end: number): void {
    this.end = end;
    this.at = this.tokenFrom(end);
  }

  tokenFrom(at: number): number {
    return endOfSpace(this.view, this.length, at);
  }

  private nextItem(closer: number): boolean {
    const byte = this.next;
    if (byte !== COMMA && byte !== closer) throw new JsonSyntaxError(this.at);
    this.moveTo(this.at + 1);
    return byte === COMMA;
  }
}
