// HTTP/2's header compression (RFC 7541), as far as gRPC needs it.

export type Headers = Map<string, string>;

type Entry = [name: string, value: string];

/** The Huffman code is canonical, so the characters of each length define it. gRPC's headers are printable ASCII. */
const CHARACTERS_BY_LENGTH: Readonly<Record<number, string>> = {
  5: '012aceiost',
  6: ' %-./3456789=A_bdfghlmnpru',
  7: ':BCDEFGHIJKLMNOPQRSTUVWYjkqvwxyz',
  8: '&*,;XZ',
  10: '!"()?',
  11: "'+|",
  12: '#>',
  13: '\0$@[]~',
  14: '^}',
  15: '<`{',
  19: '\\',
};
const LONGEST_CODE = 19;

const STATIC_ENTRIES = 61;
/** `:path` is the only header of the static table that we read. */
const STATIC_PATHS: Readonly<Record<number, Entry>> = { 4: [':path', '/'], 5: [':path', '/index.html'] };
/** A peer's table holds 4,096 bytes, and an entry takes at least 32. */
const MOST_DYNAMIC_ENTRIES = 128;

/** Decodes the header blocks of one connection, which must all be given to it in order. */
export class HeaderDecoder {
  /** Newest first. Entries that the peer has evicted do no harm, since it never names them again. */
  private readonly dynamic: Entry[] = [];
  private block: Buffer = Buffer.alloc(0);
  private at = 0;

  /** Throws if the block is cut short. */
  decode(block: Buffer, headers: Headers): void {
    this.block = block;
    for (this.at = 0; this.at < block.length; ) {
      const first = block.readUInt8(this.at);
      if (first & 0x80) headers.set(...this.entryAt(this.integer(7)));
      else if (first & 0x40) {
        const entry = this.literal(6);
        headers.set(...entry);
        if (this.dynamic.unshift(entry) > MOST_DYNAMIC_ENTRIES) this.dynamic.pop();
      } else if (first & 0x20) this.integer(5);
      else headers.set(...this.literal(4));
    }
  }

  private entryAt(index: number): Entry {
    return this.dynamic[index - STATIC_ENTRIES - 1] ?? STATIC_PATHS[index] ?? ['', ''];
  }

  private literal(prefixBits: number): Entry {
    const index = this.integer(prefixBits);
    return [index > 0 ? this.entryAt(index)[0] : this.text(), this.text()];
  }

  private integer(prefixBits: number): number {
    const full = (1 << prefixBits) - 1;
    let value = this.block.readUInt8(this.at++) & full;
    for (let scale = 1, hasMore = value === full; hasMore; scale *= 0x80) {
      const byte = this.block.readUInt8(this.at++);
      value += (byte & 0x7f) * scale;
      hasMore = byte >= 0x80;
    }
    return value;
  }

  private text(): string {
    const isCoded = this.block.readUInt8(this.at) >= 0x80;
    const length = this.integer(7);
    const bytes = this.block.subarray(this.at, this.at + length);
    if (bytes.length !== length) throw new RangeError('a header is cut short');
    this.at += length;
    return isCoded ? decodeHuffman(bytes) : bytes.toString('latin1');
  }
}

/** Stops at the first character that is not printable ASCII. */
function decodeHuffman(bytes: Buffer): string {
  let text = '';
  let length = 0;
  // How far the bits read so far lie past the first code of their length.
  let rank = 0;
  for (let bit = 0; bit < bytes.length * 8 && length < LONGEST_CODE; bit++) {
    rank = rank * 2 + (((bytes[bit >> 3] as number) >> (7 - (bit & 7))) & 1);
    const characters = CHARACTERS_BY_LENGTH[++length] ?? '';
    if (rank < characters.length) {
      text += characters[rank];
      length = rank = 0;
    } else rank -= characters.length;
  }
  return text;
}

/** Without compression, so that a block can be made once and sent on any connection. */
export function encodeHeaders(headers: Readonly<Record<string, string>>): Buffer {
  const literal = (text: string): number[] => [...encodeLength(text.length), ...Buffer.from(text, 'latin1')];
  return Buffer.from(Object.entries(headers).flatMap(([name, value]) => [0, ...literal(name), ...literal(value)]));
}

function encodeLength(length: number): number[] {
  if (length < 0x7f) return [length];
  const bytes = [0x7f];
  let rest = length - 0x7f;
  for (; rest >= 0x80; rest >>= 7) bytes.push((rest & 0x7f) | 0x80);
  return [...bytes, rest];
}
