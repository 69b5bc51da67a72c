// Validates JSON in its bytes, without decoding it or building values. A check spends most of its time in this loop.
import { endOfContainer } from './warm-up';

/** Byte offsets; `end` is exclusive. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

export const MAX_DEPTH = 1000;

export class JsonSyntaxError extends Error {
  constructor(
    readonly offset: number,
    readonly tooDeep = false,
  ) {
    super(`invalid JSON at byte ${offset}`);
  }
}

export const QUOTE = 0x22;
export const BACKSLASH = 0x5c;
export const OPEN_OBJECT = 0x7b;
export const OPEN_ARRAY = 0x5b;
const CLOSE_OBJECT = 0x7d;
const CLOSE_ARRAY = 0x5d;
const COMMA = 0x2c;
export const COLON = 0x3a;
const MINUS = 0x2d;
const ZERO = 0x30;
const FOUR_SPACES = 0x20202020;
/**
 * Eight spaces read as a float64. That is the only way to compare eight bytes at once in JavaScript without allocating.
 */
const EIGHT_SPACES = 6.013470016999068e-154;
const [TRUE, NULL, ALSE] = ['true', 'null', 'alse'].map((word) => Buffer.from(word).readInt32LE());
const SPACES = new Uint8Array(256);
for (const byte of Buffer.from(' \n\r\t')) SPACES[byte] = 1;
const SIMPLE_ESCAPES = new Uint8Array(256);
for (const byte of Buffer.from('"\\/bfnrt')) SIMPLE_ESCAPES[byte] = 1;

/** For each open container, the byte that will close it. */
const closers = new Uint8Array(MAX_DEPTH);

/** A cursor that always rests on the first byte of a token. */
export class JsonScanner {
  readonly view: DataView;
  at: number;
  /** Where the last value or key ended, before any space. */
  end = 0;

  constructor(
    readonly bytes: Buffer,
    start = 0,
    /** The bytes as Latin-1, if they are known to be valid JSON. */
    private readonly validText?: string,
  ) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    this.at = skipSpace(bytes, this.view, start);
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

  /** Passes a key and its colon. */
  skipKey(): void {
    if (this.next !== QUOTE) throw new JsonSyntaxError(this.at);
    this.moveTo(skipString(this.bytes, this.view, this.at));
    if (this.bytes[this.at] !== COLON) throw new JsonSyntaxError(this.at);
    this.at = skipSpace(this.bytes, this.view, this.at + 1);
  }

  /** How many of the next bytes, up to `most`, are the same as those at `earlier`. */
  agreement(earlier: number, most: number): number {
    const { view, at } = this;
    const last = Math.min(most - 1, this.bytes.length - at - 4);
    let same = 0;
    for (; same <= last; same += 4) {
      const difference = view.getInt32(at + same, true) ^ view.getInt32(earlier + same, true);
      if (difference !== 0) return same + firstMarkedByte(difference);
    }
    return same;
  }

  skipValue(): void {
    this.moveTo(this.endOfValue(this.at));
  }

  endOfValue(at: number): number {
    const { bytes, view, validText } = this;
    if (bytes[at] === QUOTE) return skipString(bytes, view, at);
    const isPaired = validText !== undefined && (bytes[at] === OPEN_OBJECT || bytes[at] === OPEN_ARRAY);
    return (isPaired && endOfContainer(validText, at, MAX_DEPTH)) || skipValue(bytes, view, at);
  }

  takeValue(): Span {
    const start = this.at;
    this.skipValue();
    return { start, end: this.end };
  }

  expectEnd(): void {
    if (this.at < this.bytes.length) throw new JsonSyntaxError(this.at);
  }

  private nextItem(closer: number): boolean {
    const byte = this.next;
    if (byte !== COMMA && byte !== closer) throw new JsonSyntaxError(this.at);
    this.moveTo(this.at + 1);
    return byte === COMMA;
  }

  /** To the first token at or after `end`. */
  moveTo(end: number): void {
    this.end = end;
    this.at = skipSpace(this.bytes, this.view, end);
  }
}

/** In JSON that is known to be valid: the value of a member whose key `isWanted`, given with its quotes. */
export function findMember(
  json: JsonScanner,
  object: number,
  shortest: number,
  isWanted: (start: number, end: number) => boolean,
  which: 'first' | 'last',
): Span | undefined {
  const { bytes, view } = json;
  let found: Span | undefined;
  for (let at = skipSpace(bytes, view, object + 1); bytes[at] === QUOTE; ) {
    const keyEnd = skipString(bytes, view, at);
    const start = skipSpace(bytes, view, skipSpace(bytes, view, keyEnd) + 1);
    const end = json.endOfValue(start);
    if (keyEnd - at - 2 >= shortest && isWanted(at, keyEnd)) found = { start, end };
    if (found && which === 'first') break;
    at = skipSpace(bytes, view, end);
    if (bytes[at] === COMMA) at = skipSpace(bytes, view, at + 1);
  }
  return found;
}

function skipValue(bytes: Buffer, view: DataView, start: number): number {
  let at = start;
  let depth = 0;
  let closer = 0;
  for (;;) {
    if (closer === CLOSE_OBJECT) {
      if (bytes[at] !== QUOTE) throw new JsonSyntaxError(at);
      at = skipString(bytes, view, at);
      if (bytes[at] !== COLON) {
        at = skipSpace(bytes, view, at);
        if (bytes[at] !== COLON) throw new JsonSyntaxError(at);
      }
      at += bytes[at + 1] === 0x20 ? 2 : 1;
      if ((bytes[at] as number) <= 0x20) at = skipSpace(bytes, view, at);
    }
    const first = bytes[at];
    if (first === QUOTE) at = skipString(bytes, view, at);
    else if (first === OPEN_OBJECT || first === OPEN_ARRAY) {
      if (depth === MAX_DEPTH) throw new JsonSyntaxError(at, true);
      at = skipSpace(bytes, view, at + 1);
      if (bytes[at] !== first + 2) {
        closers[depth++] = closer;
        closer = first + 2;
        continue;
      }
      at++;
    } else at = skipScalar(bytes, view, at);

    for (;;) {
      if (depth === 0) return at;
      if (bytes[at] !== COMMA) at = skipSpace(bytes, view, at);
      const byte = bytes[at++];
      if (byte === COMMA) break;
      if (byte !== closer) throw new JsonSyntaxError(at - 1);
      closer = closers[--depth] as number;
    }
    at = skipSpace(bytes, view, at);
  }
}

function skipSpace(bytes: Buffer, view: DataView, start: number): number {
  const last = bytes.length - 9;
  let at = start;
  if (at >= last) return skipAnySpace(bytes, at);
  if ((bytes[at] as number) > 0x20) return at;
  if (bytes[at] === 0x0d) at++;
  if (bytes[at] !== 0x0a) return skipAnySpace(bytes, at);
  // Indentation is a third of a state or more, so it is passed eight bytes at a time.
  for (at++; at < last && view.getFloat64(at, true) === EIGHT_SPACES; ) at += 8;
  if (at >= last) return skipAnySpace(bytes, at);
  if (view.getInt32(at, true) === FOUR_SPACES) at += 4;
  at += firstMarkedByte(view.getInt32(at, true) ^ FOUR_SPACES);
  return (bytes[at] as number) > 0x20 ? at : skipAnySpace(bytes, at);
}

function skipAnySpace(bytes: Buffer, start: number): number {
  let at = start;
  while (at < bytes.length && SPACES[bytes[at] as number]) at++;
  return at;
}

function skipString(bytes: Buffer, view: DataView, start: number): number {
  const length = bytes.length;
  let at = start + 1;
  for (;;) {
    // Finds the first quote, backslash or control byte, four bytes at a time. XOR with 2 makes a quote a space and
    // a space a quote, so that one subtraction catches quotes and control bytes.
    while (at + 4 <= length) {
      const word = view.getInt32(at, true);
      const marks = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
      if (marks !== 0) {
        at += firstMarkedByte(marks);
        break;
      }
      at += 4;
    }
    const byte = bytes[at];
    if (byte === QUOTE) return at + 1;
    if (byte === BACKSLASH) at += SIMPLE_ESCAPES[bytes[at + 1] as number] ? 2 : unicodeEscapeLength(bytes, at);
    else if (byte === undefined || byte < 0x20) throw new JsonSyntaxError(at);
    else at++;
  }
}

const firstMarkedByte = (marks: number): number => (31 - Math.clz32(marks & -marks)) >> 3;

function unicodeEscapeLength(bytes: Buffer, at: number): number {
  if (bytes[at + 1] !== 0x75) throw new JsonSyntaxError(at + 1);
  for (let digit = at + 2; digit < at + 6; digit++) {
    const lower = (bytes[digit] as number) | 0x20;
    if (!isDigit(bytes[digit]) && (lower < 0x61 || lower > 0x66)) throw new JsonSyntaxError(digit);
  }
  return 6;
}

function skipScalar(bytes: Buffer, view: DataView, at: number): number {
  if (bytes[at] === MINUS || isDigit(bytes[at])) return skipNumber(bytes, at);
  const isFalse = bytes[at] === 0x66;
  const end = at + (isFalse ? 5 : 4);
  const word = end <= bytes.length ? view.getInt32(end - 4, true) : 0;
  if (isFalse ? word === ALSE : word === NULL || word === TRUE) return end;
  throw new JsonSyntaxError(at);
}

function skipNumber(bytes: Buffer, start: number): number {
  let at = bytes[start] === MINUS ? start + 1 : start;
  at = bytes[at] === ZERO ? at + 1 : skipDigits(bytes, at);
  if (bytes[at] === 0x2e) at = skipDigits(bytes, at + 1);
  if (bytes[at] !== 0x65 && bytes[at] !== 0x45) return at;
  return skipDigits(bytes, bytes[at + 1] === MINUS || bytes[at + 1] === 0x2b ? at + 2 : at + 1);
}

function skipDigits(bytes: Buffer, start: number): number {
  let at = start;
  while (isDigit(bytes[at])) at++;
  if (at === start) throw new JsonSyntaxError(at);
  return at;
}

const isDigit = (byte: number | undefined): boolean => byte !== undefined && byte >= ZERO && byte <= 0x39;
