// Finds values inside JSON bytes that are already known to be valid.
import { isAscii } from 'node:buffer';
import type { Json, Path } from '../support/json';
import { BACKSLASH, COMMA, JsonScanner, OPEN_ARRAY, OPEN_OBJECT, QUOTE, type Span } from './json-scanner';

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

export function parseSpan(bytes: Buffer, span: Span): Json {
  const { start, end } = span;
  // Most values that are decoded are short names without escapes, which need no parser.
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

/** The members of one object that have been passed so far. */
interface MemberIndex {
  object: number;
  /** For each member: where its key starts and ends, and where its value does. */
  readonly offsets: number[];
  length: number;
  /** Where the next key, or the closing brace, is. */
  at: number;
}

/** Rules ask one instance for several attributes in turn, so the object that was last searched is not scanned again. */
const indexes = new WeakMap<JsonScanner, MemberIndex>();

function indexOf(json: JsonScanner, object: number): MemberIndex {
  const index = indexes.get(json) ?? { object: -1, offsets: [], length: 0, at: 0 };
  if (index.object < 0) indexes.set(json, index);
  if (index.object !== object) {
    index.object = object;
    index.length = 0;
    index.at = json.tokenFrom(object + 1);
  }
  return index;
}

/** False if no member is left. */
function indexNextMember(json: JsonScanner, index: MemberIndex): boolean {
  const { offsets, at, length } = index;
  if (json.bytes[at] !== QUOTE) return false;
  const keyEnd = json.endOfValue(at);
  const start = json.tokenFrom(json.tokenFrom(keyEnd) + 1);
  const end = json.endOfValue(start);
  offsets[length] = at;
  offsets[length + 1] = keyEnd;
  offsets[length + 2] = start;
  offsets[length + 3] = end;
  index.length += 4;
  const after = json.tokenFrom(end);
  index.at = json.bytes[after] === COMMA ? json.tokenFrom(after + 1) : after;
  return true;
}

/** Finds the value of one member, without decoding the other keys. If a key is repeated, Terraform takes the last. */
export function memberOf(
  json: JsonScanner,
  object: Span,
  name: string,
  which: 'first' | 'last' = 'last',
): Span | undefined {
  if (json.bytes[object.start] !== OPEN_OBJECT) return undefined;
  const index = indexOf(json, object.start);
  const { offsets } = index;
  let found: Span | undefined;
  for (let at = 0; at < index.length || indexNextMember(json, index); at += 4) {
    const keyStart = offsets[at] as number;
    const keyEnd = offsets[at + 1] as number;
    if (keyEnd - keyStart - 2 < name.length || !spells(json.bytes, keyStart, keyEnd, name)) continue;
    found = { start: offsets[at + 2] as number, end: offsets[at + 3] as number };
    if (which === 'first') break;
  }
  return found;
}

function spells(bytes: Buffer, start: number, end: number, name: string): boolean {
  for (let index = 0; start + 1 + index < end - 1; index++) {
    const byte = bytes[start + 1 + index] as number;
    if (byte === 0x5c || byte > 0x7f) return parseSpan(bytes, { start, end }) === name;
    if (index >= name.length || byte !== name.charCodeAt(index)) return false;
  }
  return true;
}

export function spanAt(bytes: Buffer, root: Span, path: Path): Span | undefined {
  let span: Span | undefined = root;
  for (const step of path) {
    if (!span) break;
    if (typeof step === 'string') span = memberOf(new JsonScanner(bytes, span.start), span, step);
    else span = bytes[span.start] === OPEN_ARRAY ? childrenOf(bytes, span)[step]?.value : undefined;
  }
  return span;
}
