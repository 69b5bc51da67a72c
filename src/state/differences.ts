// Compares two JSON values where they lie. Layout, escapes and the order of keys do not count, and every digit does.
import type { Path } from '../support/json';
import { BACKSLASH, OPEN_ARRAY, OPEN_OBJECT, QUOTE, type Span } from './json-scanner';
import { childrenOf, parseSpan, textOf } from './json-spans';

/** A value in bytes that are known to be valid JSON. */
export interface Value extends Span {
  readonly bytes: Buffer;
}

export interface Difference {
  readonly path: Path;
  /** Undefined means absent. */
  readonly before: Value | undefined;
  readonly after: Value | undefined;
}

/** Whether to look inside the list or object at `path`. One that is not opened differs as a whole. */
export type Opens = (path: Path, isList: boolean) => boolean;

export const valueIn = (bytes: Buffer, { start, end }: Span = { start: 0, end: bytes.length }): Value => ({
  bytes,
  start,
  end,
});

/** Of a repeated key, the last counts. */
export const membersOf = (value: Value | undefined): Map<string | number, Value> =>
  new Map(value && childrenOf(value.bytes, value).map((child) => [child.step, valueIn(value.bytes, child.value)]));

export function differences(
  before: Value | undefined,
  after: Value | undefined,
  opens: Opens = () => true,
  path: Path = [],
): Difference[] {
  const whole = [{ path, before, after }];
  if (!before || !after) return before === after ? [] : whole;
  if (isSpelledAlike(before, after)) return [];
  const opener = before.bytes[before.start];
  if (opener !== after.bytes[after.start] || (opener !== OPEN_ARRAY && opener !== OPEN_OBJECT)) {
    return meaningOf(before) === meaningOf(after) ? [] : whole;
  }
  const [was, is] = [membersOf(before), membersOf(after)];
  const found: Difference[] = [];
  for (const step of new Set([...was.keys(), ...is.keys()])) {
    for (const inner of differences(was.get(step), is.get(step), opens, [...path, step])) found.push(inner);
  }
  return found.length === 0 || opens(path, opener === OPEN_ARRAY) ? found : whole;
}

/** The same bytes, apart from the space between tokens. This settles nearly every comparison. */
export function isSpelledAlike(a: Value, b: Value): boolean {
  const [left, right] = [a.bytes, b.bytes];
  const isSameLength = a.end - a.start === b.end - b.start;
  if (isSameLength && left.compare(right, b.start, b.end, a.start, a.end) === 0) return true;
  let [i, j] = [a.start, b.start];
  while (i < a.end && j < b.end) {
    while ((left[i] as number) <= 0x20) i++;
    while ((right[j] as number) <= 0x20) j++;
    let byte = left[i++];
    if (byte !== right[j++]) return false;
    if (byte !== QUOTE) continue;
    do {
      byte = left[i++];
      if (byte !== right[j++] || (byte === BACKSLASH && left[i++] !== right[j++])) return false;
    } while (byte !== QUOTE);
  }
  return i === a.end && j === b.end;
}

/** Equal for two spellings of one scalar, such as `1.50` and `15e-1`. */
function meaningOf(value: Value): string {
  const opener = value.bytes[value.start];
  if (opener === QUOTE) return `"${parseSpan(value.bytes, value)}`;
  if (opener === OPEN_ARRAY || opener === OPEN_OBJECT) return String.fromCharCode(opener);
  const text = textOf(value.bytes, value);
  const [, sign, whole, fraction = '', exponent = '0'] = /^(-?)(\d+)(?:\.(\d+))?(?:e([+-]?\d+))?$/i.exec(text) ?? [];
  if (whole === undefined) return text;
  const digits = (whole + fraction).replace(/^0+/, '');
  const significant = digits.replace(/(?<!0)0+$/, '');
  return significant && `${sign}${significant}e${BigInt(exponent) + BigInt(digits.length - fraction.length)}`;
}
