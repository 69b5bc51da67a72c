// One unary gRPC call. node:http2 is enough for that, and starts in a fraction of a gRPC library's time.
import type { ClientHttp2Session, IncomingHttpHeaders } from 'node:http2';

const HEADER_LENGTH = 5;

/** The server answered, and refused the call. */
export class StatusError extends Error {
  static readonly UNIMPLEMENTED = 12;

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
    const stream = connection.request({
      ':method': 'POST',
      ':path': path,
      'content-type': 'application/grpc',
      te: 'trailers',
    });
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
    const frame = Buffer.allocUnsafe(HEADER_LENGTH + message.length);
    frame[0] = 0;
    frame.writeUInt32BE(message.length, 1);
    frame.set(message, HEADER_LENGTH);
    stream.end(frame);
  });
}
