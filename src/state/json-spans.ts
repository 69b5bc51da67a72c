// Finds values inside JSON bytes that are already known to be valid.
import { isAscii } from 'node:buffer';
import type { Json, Path } from '../support/json';
import { BACKSLASH, JsonScanner, OPEN_ARRAY, OPEN_OBJECT, QUOTE, type Span } from './json-scanner';
import { MemberIndex } from './member-index';

/** A member or an element. Its span begins at the key, if it has one. */
export interface Child extends Span {
  readonly step: string | number;
  readonly keyEnd: number;
  readonly value: Span;
}

const LONG_TEXT = 4096;

export function textOf(bytes: Buffer, { start, end }: Span): string {
  // ASCII is copied several times faster than UTF-8 is decoded.
  return bytes.toString(end - start > LONG_TEXT && isAscii(bytes.subarray(start, end)) ? 'latin1' : 'utf8', start, end);
}

const SHORT_STRING = 48;
const WORDS = new Map([true, false, null].map((word) => [String(word).charCodeAt(0), word]));

export function parseSpan(bytes: Buffer, span: Span): Json {
  const { start, end } = span;
  // Most values that are decoded are booleans, nulls and short names without escapes, which need no parser.
  const word = WORDS.get(bytes[start] as number);
  if (word !== undefined) return word;
  let isPlain = bytes[start] === QUOTE && end - start <= SHORT_STRING;
  for (let at = start + 1; isPlain && at < end; at++) isPlain = bytes[at] !== BACKSLASH;
  return isPlain ? bytes.toString(undefined, start + 1, end - 1) : JSON.parse(textOf(bytes, span));
}

export function childrenOf(bytes: Buffer, container: Span): Child[] {
  const json = new JsonScanner(bytes, container.start);
  const isObject = json.next === OPEN_OBJECT;
  const children: Child[] = [];
  if (!isObject && json.next !== OPEN_ARRAY) return children;
  for (let more = json.enter(); more; more = isObject ? json.nextMember() : json.nextElement()) {
    const start = json.at;
    if (isObject) json.skipKey();
    const keyEnd = isObject ? json.end : start;
    const step = isObject ? (parseSpan(bytes, { start, end: keyEnd }) as string) : children.length;
    const value = json.takeValue();
    children.push({ step, start, keyEnd, end: value.end, value });
  }
  return children;
}

/** Goes through the object under the cursor. `visit` finds the cursor at the member's value, and must pass it. */
export function forEachMember(json: JsonScanner, visit: (key: string) => void): void {
  for (let more = json.enter(); more; more = json.nextMember()) {
    const start = json.at;
    json.skipKey();
    visit(parseSpan(json.bytes, { start, end: json.end }) as string);
  }
}

export function spanAt(bytes: Buffer, root: Span, path: Path): Span | undefined {
  let span: Span | undefined = root;
  for (const step of path) {
    if (!span) break;
    if (typeof step === 'string') span = new MemberIndex(new JsonScanner(bytes, span.start)).find(span.start, step);
    else span = bytes[span.start] === OPEN_ARRAY ? childrenOf(bytes, span)[step]?.value : undefined;
  }
  return span;
}
