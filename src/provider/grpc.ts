// A minimal gRPC client and server. node:http2 is enough for this, and loads much faster than a gRPC library.
import type { ClientHttp2Session, ClientHttp2Stream, IncomingHttpHeaders, ServerHttp2Stream } from 'node:http2';

const HEADER_LENGTH = 5;
const CONTENT_TYPE = { 'content-type': 'application/grpc' };

/** Large enough that a big message does not wait for the other side. */
export const WINDOW_SIZE = 1 << 24;

/** The server answered, and refused the call. */
export class StatusError extends Error {
  static readonly UNIMPLEMENTED = 12;
  static readonly INTERNAL = 13;

  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Rejects with a StatusError, or with any other error if the connection broke. */
export function unaryCall(connection: ClientHttp2Session, path: string, message: Uint8Array): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const stream = request(connection, path, message);
    const chunks: Buffer[] = [];
    let isAccepted = false;
    // Old providers refuse a large request without closing its stream, so a refusal settles the call at once.
    const onHeaders = (headers: IncomingHttpHeaders): void => {
      const status = headers['grpc-status'];
      if (status === '0') isAccepted = true;
      else if (status !== undefined) reject(new StatusError(Number(status), String(headers['grpc-message'] ?? '')));
    };
    stream
      .on('response', onHeaders)
      .on('trailers', onHeaders)
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('error', reject)
      .on('close', () =>
        isAccepted ? resolve(Buffer.concat(chunks).subarray(HEADER_LENGTH)) : reject(new Error('the connection broke')),
      );
  });
}

export function discardStream(connection: ClientHttp2Session, path: string): void {
  request(connection, path, new Uint8Array())
    .on('error', () => {})
    .resume();
}

/** The server's side of a unary call. `answer` refuses the call by rejecting with a StatusError. */
export function serveUnary(stream: ServerHttp2Stream, answer: (request: Buffer) => Promise<Uint8Array>): void {
  const chunks: Buffer[] = [];
  const accept = (reply: Uint8Array): void => {
    if (stream.closed || stream.destroyed) return;
    stream.respond(CONTENT_TYPE, { waitForTrailers: true });
    stream.once('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end(framed(reply));
  };
  const refuse = ({ status, message }: StatusError): void => {
    if (stream.closed || stream.destroyed) return;
    const headers = { ...CONTENT_TYPE, 'grpc-status': status, 'grpc-message': encodeURIComponent(message) };
    stream.respond(headers, { endStream: true });
  };
  stream
    .on('error', () => {})
    .on('data', (chunk: Buffer) => chunks.push(chunk))
    .on('end', () => stream.aborted || answer(Buffer.concat(chunks).subarray(HEADER_LENGTH)).then(accept, refuse));
}

const request = (connection: ClientHttp2Session, path: string, message: Uint8Array): ClientHttp2Stream =>
  connection.request({ ':method': 'POST', ':path': path, ...CONTENT_TYPE, te: 'trailers' }).end(framed(message));

function framed(message: Uint8Array): Buffer {
  const frame = Buffer.allocUnsafe(HEADER_LENGTH + message.length);
  frame[0] = 0;
  frame.writeUInt32BE(message.length, 1);
  frame.set(message, HEADER_LENGTH);
  return frame;
}
