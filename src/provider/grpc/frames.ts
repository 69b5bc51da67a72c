// The frames of HTTP/2 (RFC 9113) on a socket.
import type { Socket } from 'node:net';

export const DATA = 0;
export const HEADERS = 1;
export const RST_STREAM = 3;
export const SETTINGS = 4;
export const PING = 6;
export const WINDOW_UPDATE = 8;
export const CONTINUATION = 9;

export const END_STREAM = 0x1;
export const ACK = 0x1;
export const END_HEADERS = 0x4;
const PADDED = 0x8;
const PRIORITY = 0x20;

/** The size that every peer accepts. */
export const MOST_PAYLOAD = 1 << 14;

const HEAD_LENGTH = 9;
const PRIORITY_LENGTH = 5;
const CLIENT_PREFACE = Buffer.from('PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n');

export interface Frame {
  readonly type: number;
  readonly flags: number;
  readonly stream: number;
  readonly payload: Buffer;
}

export type Side = 'client' | 'server';

export class FrameSocket {
  private unread: Buffer = Buffer.alloc(0);
  private unsent: Buffer[] = [];

  /** If `onFrame` throws, the peer has broken the protocol and the socket is closed. */
  constructor(
    private readonly socket: Socket,
    side: Side,
    onFrame: (frame: Frame) => void,
  ) {
    let toSkip = side === 'server' ? CLIENT_PREFACE.length : 0;
    if (side === 'client') socket.write(CLIENT_PREFACE);
    // An error is followed by 'close', which is what the calls report.
    socket.setNoDelay().on('error', () => {});
    socket.on('data', (chunk: Buffer) => {
      try {
        this.read(chunk.subarray(toSkip), onFrame);
        toSkip = Math.max(toSkip - chunk.length, 0);
      } catch {
        socket.destroy();
      }
    });
  }

  /** All the frames of one turn of the event loop go out in one write, which wakes the peer once. */
  write(type: number, flags: number, stream: number, payload: Buffer): void {
    const head = Buffer.allocUnsafe(HEAD_LENGTH);
    head.writeUIntBE(payload.length, 0, 3);
    head[3] = type;
    head[4] = flags;
    head.writeUInt32BE(stream, 5);
    if (this.unsent.length === 0) setImmediate(() => this.socket.write(Buffer.concat(this.unsent.splice(0))));
    this.unsent.push(head, payload);
  }

  private read(chunk: Buffer, onFrame: (frame: Frame) => void): void {
    const bytes = this.unread.length > 0 ? Buffer.concat([this.unread, chunk]) : chunk;
    let at = 0;
    while (at + HEAD_LENGTH <= bytes.length) {
      const length = bytes.readUIntBE(at, 3);
      if (length > MOST_PAYLOAD) throw new RangeError('a frame is too large');
      const end = at + HEAD_LENGTH + length;
      if (end > bytes.length) break;
      onFrame({
        type: bytes[at + 3] as number,
        flags: bytes[at + 4] as number,
        stream: bytes.readUInt32BE(at + 5) & 0x7fffffff,
        payload: bytes.subarray(at + HEAD_LENGTH, end),
      });
      at = end;
    }
    this.unread = bytes.subarray(at);
  }
}

/** What a frame of data or headers carries, without its padding and priority. */
export function contentOf({ type, flags, payload }: Frame): Buffer {
  if (type === CONTINUATION || !(flags & (PADDED | PRIORITY))) return payload;
  const start = (flags & PADDED ? 1 : 0) + (type === HEADERS && flags & PRIORITY ? PRIORITY_LENGTH : 0);
  return payload.subarray(start, payload.length - (flags & PADDED ? payload.readUInt8(0) : 0));
}

export function uint32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32BE(value);
  return bytes;
}
