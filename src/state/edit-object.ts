// Applies edits to the bytes of one JSON object. Every byte that an edit does not name stays as it was.
import { DoctorError } from '../support/errors';
import { formatPath, type Path, startsWith } from '../support/json';
import { count } from '../support/words';
import { encodeJson, type PathEdit } from './edits';
import { foldKey } from './fields';
import { BACKSLASH, OPEN_ARRAY, OPEN_OBJECT, QUOTE, type Span } from './json-scanner';
import { childrenOf, spanAt } from './json-spans';
import { applySplices, removals } from './splice';

const NULL = 0x6e;

const whole = (bytes: Buffer): Span => ({ start: 0, end: bytes.length });

export function editObject(bytes: Buffer, edit: PathEdit): Buffer {
  const path = asSpelled(bytes, edit.path);
  switch (edit.op) {
    case 'set':
      return set(bytes, path, Buffer.from(edit.json));
    case 'remove':
      return remove(bytes, path);
    case 'move':
      return move(bytes, path, asSpelled(bytes, edit.to));
    case 'replace-text': {
      const string = existing(bytes, path);
      if (bytes[string.start] !== QUOTE) throw new DoctorError(`cannot patch ${formatPath(path)}: it is not a string`);
      const [start, end] = [byteOffset(bytes, string, edit.start), byteOffset(bytes, string, edit.end)];
      return applySplices(bytes, [{ start, end, insert: Buffer.from(encodeJson(edit.text).slice(1, -1)) }]);
    }
  }
}

/** Terraform accepts the format's field names in any case, so this spells the first step as the file does. */
function asSpelled(bytes: Buffer, path: Path): Path {
  if (spanAt(bytes, whole(bytes), path.slice(0, 1))) return path;
  const field = childrenOf(bytes, whole(bytes)).findLast(({ step }) => foldKey(String(step)) === path[0]);
  return field ? [field.step, ...path.slice(1)] : path;
}

function existing(bytes: Buffer, path: Path): Span {
  const span = spanAt(bytes, whole(bytes), path);
  if (!span) throw new DoctorError(`cannot patch ${formatPath(path)}: it does not exist`);
  return span;
}

/** Creates the objects and lists on the way to `path` where they are absent or null. */
function set(bytes: Buffer, path: Path, value: Buffer): Buffer {
  const current = spanAt(bytes, whole(bytes), path);
  if (current) return applySplices(bytes, [{ ...current, insert: value }]);
  const [parentPath, step] = [path.slice(0, -1), path.at(-1) as string | number];
  const parent = spanAt(bytes, whole(bytes), parentPath);
  const isMissing = !parent || bytes[parent.start] === NULL;
  if (!isMissing && bytes[parent.start] !== (typeof step === 'string' ? OPEN_OBJECT : OPEN_ARRAY)) {
    throw new DoctorError(`cannot set ${formatPath(path)}: ${formatPath(parentPath)} is of another type`);
  }
  const siblings = isMissing ? [] : childrenOf(bytes, parent);
  refuseGap(path, siblings.length);
  if (isMissing) return set(bytes, parentPath, wrap(value, [step]));
  const last = siblings.at(-1);
  if (!last) return applySplices(bytes, [{ ...parent, insert: wrap(value, [step]) }]);
  let indentStart = last.start;
  while ((bytes[indentStart - 1] as number) <= 0x20) indentStart--;
  const key = typeof step === 'string' ? encodeJson(step) + bytes.toString('utf8', last.keyEnd, last.value.start) : '';
  const lead = Buffer.from(`,${bytes.toString('utf8', indentStart, last.start)}${key}`);
  return applySplices(bytes, [{ start: last.end, end: last.end, insert: Buffer.concat([lead, value]) }]);
}

/** A list can only grow at its end. With a later index, the value would land at the wrong position. */
function refuseGap(path: Path, length: number): void {
  const index = path.at(-1);
  if (typeof index !== 'number' || index === length) return;
  throw new DoctorError(`cannot set ${formatPath(path)}: the list has ${count(length, 'element')}`);
}

const wrap = (value: Buffer, steps: Path): Buffer =>
  steps.reduceRight<Buffer>((inner, step) => {
    const [open, close] = typeof step === 'string' ? [`{${encodeJson(step)}:`, '}'] : ['[', ']'];
    return Buffer.concat([Buffer.from(open), inner, Buffer.from(close)]);
  }, value);

function remove(bytes: Buffer, path: Path): Buffer {
  const parent = spanAt(bytes, whole(bytes), path.slice(0, -1));
  const siblings = parent ? childrenOf(bytes, parent) : [];
  return applySplices(
    bytes,
    removals(bytes, siblings, ({ step }) => step === path.at(-1)),
  );
}

function move(bytes: Buffer, from: Path, to: Path): Buffer {
  const { start, end } = existing(bytes, from);
  const value = bytes.subarray(start, end);
  if (startsWith(to, from)) return set(set(bytes, from, Buffer.from('null')), to, value);
  return set(startsWith(from, to) ? bytes : remove(bytes, from), to, value);
}

/** Where, in a JSON string's bytes, the character at `index` of its decoded text begins. */
function byteOffset(bytes: Buffer, string: Span, index: number): number {
  const content = bytes.subarray(0, string.end - 1);
  let at = string.start + 1;
  for (let left = index; ; left--) {
    const backslash = content.indexOf(BACKSLASH, at);
    const runEnd = backslash < 0 ? content.length : backslash;
    const length = content.toString('utf8', at, runEnd).length;
    if (left <= length) return length === runEnd - at ? at + left : searchOffset(content, at, runEnd, left);
    if (backslash < 0) throw new Error('the patched text does not exist');
    left -= length;
    at = backslash + (content[backslash + 1] === 0x75 ? 6 : 2);
  }
}

// Searches with the decoder itself, because only it knows how many characters invalid UTF-8 turns into.
function searchOffset(bytes: Buffer, start: number, end: number, characters: number): number {
  let [low, high] = [start, end];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (bytes.toString('utf8', start, middle).length <= characters) low = middle;
    else high = middle - 1;
  }
  return low;
}
