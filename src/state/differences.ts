// Compares two JSON values in their bytes. Layout, escapes and key order are ignored, and numbers are never rounded.
import { unique } from '../support/collections';
import type { Path } from '../support/json';
import { BACKSLASH, JsonScanner, OPEN_ARRAY, OPEN_OBJECT, QUOTE, type Span } from './json-scanner';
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

/** Whether to look inside the list or object at `path`. If not, it is reported as one difference. */
export type Opens = (path: Path, isList: boolean) => boolean;

export const valueIn = (bytes: Buffer, { start, end }: Span = { start: 0, end: bytes.length }): Value => ({
  bytes,
  start,
  end,
});

/** If a key is repeated, the last one wins. */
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
  const found = (pairsInStep(before, after) ?? pairsByKey(before, after)).flatMap(([step, was, is]) =>
    differences(was, is, opens, [...path, step]),
  );
  return found.length === 0 || opens(path, opener === OPEN_ARRAY) ? found : whole;
}

type Pair = [step: string | number, before: Value | undefined, after: Value | undefined];

function pairsByKey(before: Value, after: Value): Pair[] {
  const [was, is] = [membersOf(before), membersOf(after)];
  return unique([...was.keys(), ...is.keys()]).map((step) => [step, was.get(step), is.get(step)]);
}

/** A fast path for two objects with the same keys in the same order. It returns only the members whose text differs. */
function pairsInStep(before: Value, after: Value): Pair[] | undefined {
  const [left, right] = [new JsonScanner(before.bytes, before.start), new JsonScanner(after.bytes, after.start)];
  if (left.next !== OPEN_OBJECT || !left.enter() || !right.enter()) return undefined;
  const pairs: Pair[] = [];
  for (let more = true; more; ) {
    const key = takeKey(left);
    if (!isSpelledAlike(key, takeKey(right))) return undefined;
    const [was, is] = [valueIn(before.bytes, left.takeValue()), valueIn(after.bytes, right.takeValue())];
    if (!isSpelledAlike(was, is)) pairs.push([parseSpan(key.bytes, key) as string, was, is]);
    more = left.nextMember();
    if (more !== right.nextMember()) return undefined;
  }
  return pairs;
}

function takeKey(json: JsonScanner): Value {
  const start = json.at;
  json.skipKey();
  return { bytes: json.bytes, start, end: json.end };
}

/** Below this length a loop is faster than a call into Node. */
const LONG_BYTES = 100;

export const hasSameBytes = (a: Value, b: Value): boolean =>
  a.end - a.start === b.end - b.start && a.bytes.compare(b.bytes, b.start, b.end, a.start, a.end) === 0;

/** Whether the bytes are the same, apart from white space between tokens. This settles nearly every comparison. */
export function isSpelledAlike(a: Value, b: Value): boolean {
  if (a.end - a.start > LONG_BYTES && hasSameBytes(a, b)) return true;
  const left = a.bytes;
  const right = b.bytes;
  let i = a.start;
  let j = b.start;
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

/** Normalises a scalar, so that two spellings such as `1.50` and `15e-1` compare equal. */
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
