// Finds members in JSON bytes that are already known to be valid, without decoding the other keys.
import { BACKSLASH, COMMA, type JsonScanner, OPEN_OBJECT, QUOTE, type Span } from './json-scanner';

const shared = new WeakMap<JsonScanner, MemberIndex>();

/** Remembers the members of the object that it last searched. Rules ask one instance for several attributes in turn. */
export class MemberIndex {
  private object = -1;
  /** For each member passed so far: where its key starts and ends, and where its value does. */
  private readonly offsets: number[] = [];
  private length = 0;
  /** Where the next key, or the closing brace, is. */
  private at = 0;

  constructor(private readonly json: JsonScanner) {}

  static sharedBy(json: JsonScanner): MemberIndex {
    return shared.get(json) ?? (shared.set(json, new MemberIndex(json)).get(json) as MemberIndex);
  }

  /** The value of a member of the object that starts at `object`. If a key is repeated, Terraform takes the last. */
  find(object: number, name: string, which: 'first' | 'last' = 'last'): Span | undefined {
    const { json, offsets } = this;
    if (json.bytes[object] !== OPEN_OBJECT) return undefined;
    if (object !== this.object) {
      this.object = object;
      this.length = 0;
      this.at = json.tokenFrom(object + 1);
    }
    let found: Span | undefined;
    for (let member = 0; member < this.length || this.passMember(); member += 4) {
      if (!spells(json.bytes, offsets[member] as number, offsets[member + 1] as number, name)) continue;
      found = { start: offsets[member + 2] as number, end: offsets[member + 3] as number };
      if (which === 'first') break;
    }
    return found;
  }

  /** False if none is left. */
  private passMember(): boolean {
    const { json, offsets, at, length } = this;
    if (json.bytes[at] !== QUOTE) return false;
    const keyEnd = json.endOfValue(at);
    const start = json.tokenFrom(json.tokenFrom(keyEnd) + 1);
    const end = json.endOfValue(start);
    offsets[length] = at;
    offsets[length + 1] = keyEnd;
    offsets[length + 2] = start;
    offsets[length + 3] = end;
    this.length += 4;
    const after = json.tokenFrom(end);
    this.at = json.bytes[after] === COMMA ? json.tokenFrom(after + 1) : after;
    return true;
  }
}

/** `start` and `end` take in the quotes. */
function spells(bytes: Buffer, start: number, end: number, name: string): boolean {
  if (end - start - 2 < name.length) return false;
  for (let index = 0; start + 1 + index < end - 1; index++) {
    const byte = bytes[start + 1 + index] as number;
    if (byte === BACKSLASH || byte > 0x7f) return JSON.parse(bytes.toString('utf8', start, end)) === name;
    if (index >= name.length || byte !== name.charCodeAt(index)) return false;
  }
  return true;
}
