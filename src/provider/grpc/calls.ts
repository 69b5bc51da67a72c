// gRPC calls with one request and one reply, as a client and as a server.
import type { Socket } from 'node:net';
import { remember } from '../../support/collections';
import { encodeHeaders } from './headers';
import { type Incoming, Link } from './link';

const PREFIX_LENGTH = 5;
const CONTENT_TYPE = { 'content-type': 'application/grpc' };
const RESPONSE = { ':status': '200', ...CONTENT_TYPE };
/** Keeps the headers of a refusal within one frame, even if every character takes nine bytes. */
const LONGEST_REFUSAL = 1500;

/** The server answered, and refused the call. */
export class StatusError extends Error {
  static readonly TOO_LARGE = 8;
  static readonly UNIMPLEMENTED = 12;
  static readonly INTERNAL = 13;

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  /** Unlike the message, this never quotes a value. */
  get reason(): string {
    const hint = this.status === StatusError.TOO_LARGE ? ': it is too large, and old providers take only 4 MiB' : '';
    return `the provider refused the call (gRPC status ${this.status}${hint})`;
  }
}

const requestHeaders = new Map<string, Buffer>();
const encodeRequestHeaders = (path: string): Buffer =>
  encodeHeaders({
    ':method': 'POST',
    ':scheme': 'http',
    ':authority': 'plugin',
    ':path': path,
    ...CONTENT_TYPE,
    te: 'trailers',
  });

export class GrpcClient {
  private readonly link: Link;
  private readonly underWay = new Map<number, (reply: Incoming | undefined) => void>();
  private nextStream = 1;

  constructor(private readonly socket: Socket) {
    const onEnd = (stream: number, reply: Incoming | undefined): void => {
      this.underWay.get(stream)?.(reply);
      this.underWay.delete(stream);
    };
    this.link = new Link(socket, 'client', { onOpen: (stream) => this.underWay.has(stream), onEnd });
    socket.on('close', () => {
      for (const stream of this.underWay.keys()) onEnd(stream, undefined);
    });
  }

  /** Rejects with a StatusError, or with any other error if the connection broke. */
  async call(path: string, message: Uint8Array): Promise<Buffer> {
    const reply = this.socket.destroyed
      ? undefined
      : await new Promise<Incoming | undefined>((resolve) => this.underWay.set(this.request(path, message), resolve));
    const status = reply?.headers.get('grpc-status');
    if (!reply || !status) throw new Error('the connection broke');
    if (status !== '0') throw new StatusError(Number(status), reply.headers.get('grpc-message') ?? '');
    return messageOf(reply);
  }

  /** Starts a call whose replies are thrown away. */
  discard(path: string): void {
    this.request(path, new Uint8Array());
  }

  close(): void {
    this.socket.destroy();
  }

  private request(path: string, message: Uint8Array): number {
    const stream = this.nextStream;
    this.nextStream += 2;
    this.link.send(stream, { headers: remember(requestHeaders, path, encodeRequestHeaders), body: prefixed(message) });
    return stream;
  }
}

const ACCEPTED = { headers: encodeHeaders(RESPONSE), trailers: encodeHeaders({ 'grpc-status': '0' }) };

/** Serves one connection. `answer` refuses a call by rejecting with a StatusError. */
export function serveGrpc(socket: Socket, answer: (path: string, request: Buffer) => Promise<Uint8Array>): void {
  const unanswered = new Set<number>();
  const link: Link = new Link(socket, 'server', {
    onOpen: () => true,
    onEnd(stream, request) {
      if (!request) return void unanswered.delete(stream);
      unanswered.add(stream);
      void answer(request.headers.get(':path') ?? '', messageOf(request))
        .then((reply) => ({ ...ACCEPTED, body: prefixed(reply) }), refusalOf)
        .then((response) => unanswered.delete(stream) && link.send(stream, response));
    },
  });
}

function refusalOf({ status, message }: StatusError): { headers: Buffer } {
  const text = encodeURIComponent(Buffer.from(message.slice(0, LONGEST_REFUSAL)).toString());
  return { headers: encodeHeaders({ ...RESPONSE, 'grpc-status': String(status), 'grpc-message': text }) };
}

const messageOf = ({ chunks }: Incoming): Buffer => Buffer.concat(chunks).subarray(PREFIX_LENGTH);

function prefixed(message: Uint8Array): Buffer {
  const body = Buffer.allocUnsafe(PREFIX_LENGTH + message.length);
  body[0] = 0;
  body.writeUInt32BE(message.length, 1);
  body.set(message, PREFIX_LENGTH);
  return body;
}
