// An HTTP/2 connection that carries whole messages. A plan makes four calls for each instance, and node:http2 spends
// nearly as much time on them as Terraform does. Without it, a plan through the proxy takes a fifth less time.
import type { Socket } from 'node:net';
import {
  ACK,
  CONTINUATION,
  contentOf,
  DATA,
  END_HEADERS,
  END_STREAM,
  type Frame,
  FrameSocket,
  HEADERS,
  MOST_PAYLOAD,
  PING,
  RST_STREAM,
  SETTINGS,
  type Side,
  uint32,
  WINDOW_UPDATE,
} from './frames';
import { HeaderDecoder, type Headers } from './headers';

const DEFAULT_WINDOW = 65_535;
/** Large enough that no message waits for us. */
const OUR_WINDOW = 2 ** 30;
const INITIAL_WINDOW_SIZE = 4;
const SETTING_LENGTH = 6;
const CANCEL = 8;
const NOTHING = Buffer.alloc(0);

export interface Incoming {
  /** With the trailers. */
  readonly headers: Headers;
  readonly chunks: Buffer[];
}

export interface Outgoing {
  readonly headers: Buffer;
  readonly body?: Buffer;
  readonly trailers?: Buffer;
}

export interface Listener {
  /** Whether the stream's content is wanted. Asked when its first headers arrive. */
  onOpen(stream: number): boolean;
  /** `message` is undefined if the peer cancelled the stream. */
  onEnd(stream: number, message: Incoming | undefined): void;
}

interface Waiting {
  rest: Buffer;
  /** How far the stream's window is above the peer's initial one. */
  credit: number;
  readonly trailers: Buffer | undefined;
}

export class Link {
  private readonly frames: FrameSocket;
  private readonly decoder = new HeaderDecoder();
  private readonly incoming = new Map<number, Incoming>();
  /** The bodies that the peer has no room for yet. */
  private readonly waiting = new Map<number, Waiting>();
  private headerFrames: Frame[] = [];
  private window = DEFAULT_WINDOW;
  private initialStreamWindow = DEFAULT_WINDOW;
  private unacknowledged = 0;

  constructor(
    socket: Socket,
    side: Side,
    private readonly listener: Listener,
  ) {
    this.frames = new FrameSocket(socket, side, (frame) => this.receive(frame));
    this.frames.write(SETTINGS, 0, 0, Buffer.concat([Buffer.of(0, INITIAL_WINDOW_SIZE), uint32(OUR_WINDOW)]));
    this.frames.write(WINDOW_UPDATE, 0, 0, uint32(OUR_WINDOW));
  }

  /** Ends our side of the stream. Each block of headers must fit in one frame. */
  send(stream: number, { headers, body, trailers }: Outgoing): void {
    this.frames.write(HEADERS, END_HEADERS | (body ? 0 : END_STREAM), stream, headers);
    if (!body) return;
    this.waiting.set(stream, { rest: body, credit: 0, trailers });
    this.sendWhatFits();
  }

  private sendWhatFits(): void {
    for (const [stream, waiting] of this.waiting) {
      for (;;) {
        const room = Math.min(this.window, this.initialStreamWindow + waiting.credit, MOST_PAYLOAD);
        if (room <= 0) break;
        const { rest, trailers } = waiting;
        const isLast = rest.length <= room;
        const piece = isLast ? rest : rest.subarray(0, room);
        this.frames.write(DATA, isLast && !trailers ? END_STREAM : 0, stream, piece);
        this.window -= piece.length;
        if (isLast) {
          if (trailers) this.frames.write(HEADERS, END_HEADERS | END_STREAM, stream, trailers);
          this.waiting.delete(stream);
          break;
        }
        waiting.credit -= room;
        waiting.rest = rest.subarray(room);
      }
    }
  }

  private receive(frame: Frame): void {
    const { type, flags, stream, payload } = frame;
    if (type === DATA) this.receiveData(frame);
    else if (type === HEADERS || type === CONTINUATION) this.receiveHeaders(frame);
    else if (type === WINDOW_UPDATE) this.widen(stream, payload.readUInt32BE() & 0x7fffffff);
    else if (type === SETTINGS && !(flags & ACK)) this.applySettings(payload);
    else if (type === PING && !(flags & ACK)) this.frames.write(PING, ACK, 0, payload);
    else if (type === RST_STREAM) {
      this.waiting.delete(stream);
      this.incoming.delete(stream);
      this.listener.onEnd(stream, undefined);
    }
  }

  private receiveData(frame: Frame): void {
    const { flags, stream, payload } = frame;
    const message = this.incoming.get(stream);
    if (message) message.chunks.push(contentOf(frame));
    // A stream that nobody reads may never end.
    else if (payload.length > 0) this.frames.write(WINDOW_UPDATE, 0, stream, uint32(payload.length));
    this.unacknowledged += payload.length;
    if (this.unacknowledged >= OUR_WINDOW / 2) {
      this.frames.write(WINDOW_UPDATE, 0, 0, uint32(this.unacknowledged));
      this.unacknowledged = 0;
    }
    if (flags & END_STREAM) this.end(stream);
  }

  private receiveHeaders(frame: Frame): void {
    this.headerFrames.push(frame);
    if (!(frame.flags & END_HEADERS)) return;
    const frames = this.headerFrames.splice(0);
    const { stream, flags } = frames[0] as Frame;
    const message = this.incoming.get(stream) ?? { headers: new Map(), chunks: [] };
    this.decoder.decode(frames.length > 1 ? Buffer.concat(frames.map(contentOf)) : contentOf(frame), message.headers);
    if (!this.incoming.has(stream) && this.listener.onOpen(stream)) this.incoming.set(stream, message);
    if (flags & END_STREAM) this.end(stream);
  }

  private end(stream: number): void {
    const message = this.incoming.get(stream);
    this.incoming.delete(stream);
    // Old providers refuse a large request before they have all of it.
    if (this.waiting.delete(stream)) this.frames.write(RST_STREAM, 0, stream, uint32(CANCEL));
    if (message) this.listener.onEnd(stream, message);
  }

  private widen(stream: number, increment: number): void {
    const waiting = this.waiting.get(stream);
    if (stream === 0) this.window += increment;
    else if (waiting) waiting.credit += increment;
    this.sendWhatFits();
  }

  private applySettings(payload: Buffer): void {
    for (let at = 0; at < payload.length; at += SETTING_LENGTH) {
      if (payload.readUInt16BE(at) === INITIAL_WINDOW_SIZE) this.initialStreamWindow = payload.readUInt32BE(at + 2);
    }
    this.frames.write(SETTINGS, ACK, 0, NOTHING);
    this.sendWhatFits();
  }
}
