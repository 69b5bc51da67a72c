// Validates JSON in its bytes, without decoding it or building values. A check spends most of its time here.
// The loops read through a DataView alone and add with `| 0`, which spares V8 its overflow checks. Together with having
// no calls in them, that saves a third of their time.

export const MAX_DEPTH = 1000;

export class JsonSyntaxError extends Error {
  constructor(
    readonly offset: number,
    readonly tooDeep = false,
  ) {
    super(`invalid JSON at byte ${offset}`);
  }
}

const FOUR_SPACES = 0x20202020;
/** Eight spaces read as a float64, which is the only way to compare eight bytes at once without allocating. */
const EIGHT_SPACES = 6.013470016999068e-154;
const COLON_AND_SPACE = 0x203a;
const [TRUE, NULL, ALSE] = ['true', 'null', 'alse'].map((word) => Buffer.from(word).readInt32LE());
const SIMPLE_ESCAPES = new Uint8Array(256);
for (const byte of Buffer.from('"\\/bfnrt')) SIMPLE_ESCAPES[byte] = 1;

const VALUE = 0;
const KEY = 1;
const COLON = 2;
const COMMA = 3;

/** For each open container, the byte that will close the one around it. */
const closers = new Uint8Array(MAX_DEPTH);

/** Where the value at `start` ends. `length` is that of the view. */
export function endOfValue(view: DataView, length: number, start: number): number {
  const lastLong = (length - 8) | 0;
  let at = start | 0;
  let depth = 0;
  let closer = -1;
  let wanted = VALUE;
  let mayClose = false;
  while (at < length) {
    const byte = view.getUint8(at);
    at = (at + 1) | 0;
    if (byte === 0x22) {
      if (wanted > KEY) throw new JsonSyntaxError(at - 1);
      for (;;) {
        // Finds the first quote, backslash or control byte, four bytes at a time. XOR with 2 makes a quote a space
        // and a space a quote, so that one subtraction catches quotes and control bytes.
        if (at < lastLong) {
          const word = view.getInt32(at, true);
          const marks = (((word ^ 0x02020202) - 0x21212121) | ((word ^ 0x5c5c5c5c) - 0x01010101)) & ~word & 0x80808080;
          if (marks === 0) {
            at = (at + 4) | 0;
            continue;
          }
          at = (at + ((31 - Math.clz32(marks & -marks)) >> 3)) | 0;
        }
        const inner = at < length ? view.getUint8(at) : 0;
        at = (at + 1) | 0;
        if (inner === 0x22) break;
        if (inner < 0x20) throw new JsonSyntaxError(at - 1);
        if (inner !== 0x5c) continue;
        at = at < length && SIMPLE_ESCAPES[view.getUint8(at)] ? (at + 1) | 0 : endOfUnicodeEscape(view, at);
      }
      if (wanted === KEY) {
        const isUsual = at < lastLong && view.getUint16(at, true) === COLON_AND_SPACE;
        if (isUsual) at = (at + 2) | 0;
        wanted = isUsual ? VALUE : COLON;
        mayClose = false;
        continue;
      }
    } else if (byte === 0x0a) {
      // Indentation is a third of a state or more.
      while (at < lastLong && view.getFloat64(at, true) === EIGHT_SPACES) at = (at + 8) | 0;
      if (at < lastLong && view.getInt32(at, true) === FOUR_SPACES) at = (at + 4) | 0;
      if (at < lastLong && view.getUint16(at, true) === 0x2020) at = (at + 2) | 0;
      continue;
    } else if (byte === 0x2c) {
      if (wanted !== COMMA) throw new JsonSyntaxError(at - 1);
      wanted = closer === 0x7d ? KEY : VALUE;
      mayClose = false;
      continue;
    } else if (byte === closer) {
      if (!mayClose) throw new JsonSyntaxError(at - 1);
      closer = closers[--depth] as number;
    } else if (byte === 0x3a) {
      if (wanted !== COLON) throw new JsonSyntaxError(at - 1);
      wanted = VALUE;
      continue;
    } else if (byte === 0x20 || byte === 0x0d || byte === 0x09) continue;
    else if (wanted !== VALUE) throw new JsonSyntaxError(at - 1);
    else if (byte === 0x7b || byte === 0x5b) {
      if (depth === MAX_DEPTH) throw new JsonSyntaxError(at - 1, true);
      closers[depth++] = closer;
      closer = byte + 2;
      wanted = byte === 0x7b ? KEY : VALUE;
      mayClose = true;
      continue;
    } else if (byte > 0x39) {
      const isFalse = byte === 0x66;
      const end = (at + (isFalse ? 4 : 3)) | 0;
      const word = end <= length ? view.getInt32(end - 4, true) : 0;
      if (isFalse ? word !== ALSE : word !== NULL && word !== TRUE) throw new JsonSyntaxError(at - 1);
      at = end;
    } else at = endOfNumber(view, at - 1);
    if (depth === 0) return at;
    wanted = COMMA;
    mayClose = true;
  }
  throw new JsonSyntaxError(at);
}

/** The first offset from `start` on that holds no white space. */
export function endOfSpace(view: DataView, length: number, start: number): number {
  let at = start | 0;
  while (at < length) {
    const byte = view.getUint8(at);
    if (byte !== 0x0a && byte !== 0x20 && byte !== 0x0d && byte !== 0x09) break;
    at = (at + 1) | 0;
    if (byte === 0x0a) while (at < length - 4 && view.getInt32(at, true) === FOUR_SPACES) at = (at + 4) | 0;
  }
  return at;
}

const byteAt = (view: DataView, at: number): number => (at < view.byteLength ? view.getUint8(at) : 0);

const isDigit = (byte: number): boolean => byte >= 0x30 && byte <= 0x39;

/** `start` is just past the backslash. */
function endOfUnicodeEscape(view: DataView, start: number): number {
  if (byteAt(view, start) !== 0x75) throw new JsonSyntaxError(start);
  for (let at = start + 1; at < start + 5; at++) {
    const byte = byteAt(view, at);
    if (!isDigit(byte) && ((byte | 0x20) < 0x61 || (byte | 0x20) > 0x66)) throw new JsonSyntaxError(at);
  }
  return start + 5;
}

function endOfNumber(view: DataView, start: number): number {
  let at = byteAt(view, start) === 0x2d ? start + 1 : start;
  at = byteAt(view, at) === 0x30 ? at + 1 : endOfDigits(view, at);
  if (byteAt(view, at) === 0x2e) at = endOfDigits(view, at + 1);
  if ((byteAt(view, at) | 0x20) !== 0x65) return at;
  const sign = byteAt(view, at + 1);
  return endOfDigits(view, sign === 0x2d || sign === 0x2b ? at + 2 : at + 1);
}

function endOfDigits(view: DataView, start: number): number {
  let at = start;
  while (isDigit(byteAt(view, at))) at++;
  if (at === start) throw new JsonSyntaxError(at);
  return at;
}
