// Each side is tested against Node's own HTTP/2, which is nghttp2.
import { once } from 'node:events';
import * as http2 from 'node:http2';
import { createConnection, createServer } from 'node:net';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { GrpcClient, StatusError, serveGrpc } from '../../src/provider/grpc/calls';
import { holds } from '../support/properties';

const PRINTABLE = String.fromCharCode(...Array.from({ length: 95 }, (_, index) => index + 0x20));
// Common letters make Huffman coding pay, so that the rare characters are coded too.
const EVERY_CHARACTER = `/${PRINTABLE}${'aeiost'.repeat(40)}`;

const sizes = fc.oneof(fc.nat(40), fc.integer({ min: 16_370, max: 16_390 }), fc.nat(200_000));
const bodyOf = (size, seed = 0) => Buffer.alloc(size, Buffer.of(seed, 1, 2, 3, 4, 5, 6));

function prefixed(message) {
  const prefix = Buffer.alloc(5);
  prefix.writeUInt32BE(message.length, 1);
  return Buffer.concat([prefix, message]);
}

async function portOf(server) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return server.address().port;
}

describe('the client', () => {
  async function clientOf(onStream, options = {}) {
    const server = http2.createServer(options).on('stream', (stream, headers) => {
      stream.on('error', () => {});
      onStream(stream, headers);
    });
    return new GrpcClient(createConnection(await portOf(server), '127.0.0.1'));
  }

  async function echo(stream) {
    const chunks = [];
    await once(
      stream.on('data', (chunk) => chunks.push(chunk)),
      'end',
    );
    stream.respond({}, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': '0' })).end(Buffer.concat(chunks));
  }

  test.each([
    ['default windows', {}],
    ['small windows', { settings: { initialWindowSize: 3000 } }],
    ['padding', { paddingStrategy: http2.constants.PADDING_STRATEGY_MAX }],
  ])('gets each reply to its own call, with %s', async (_, options) => {
    const client = await clientOf(echo, options);
    // A peer's settings hold only once they have arrived.
    await client.call('/echo', bodyOf(1));
    const roundTrips = async (all) => {
      const bodies = all.map(bodyOf);
      const replies = await Promise.all(bodies.map((body) => client.call('/echo', body)));
      expect(replies.map((reply, index) => reply.equals(bodies[index]))).toEqual(all.map(() => true));
    };
    await holds(fc.asyncProperty(fc.array(sizes, { maxLength: 6 }), roundTrips), 15);
  });

  test('reads a refusal whose headers take several frames', async () => {
    const message = EVERY_CHARACTER.repeat(100);
    const refuse = (stream) => stream.respond({ 'grpc-status': '8', 'grpc-message': message }, { endStream: true });
    const client = await clientOf(refuse);
    await expect(client.call('/any', bodyOf(1))).rejects.toMatchObject({ status: 8, message });
  });

  test('goes on after a large request is refused unread', async () => {
    const client = await clientOf((stream, headers) =>
      headers[':path'] === '/echo' ? echo(stream) : stream.respond({ 'grpc-status': '8' }, { endStream: true }),
    );
    await expect(client.call('/refuse', bodyOf(5e6))).rejects.toMatchObject({ status: 8 });
    expect(await client.call('/echo', bodyOf(3))).toEqual(bodyOf(3));
  });

  test('takes whatever an unread stream sends', async () => {
    let sent = Promise.resolve();
    const client = await clientOf((stream, headers) => {
      if (headers[':path'] === '/echo') return sent.then(() => echo(stream));
      stream.respond();
      sent = new Promise((resolve) => stream.write(bodyOf(1e6), resolve));
    });
    client.discard('/output');
    expect(await client.call('/echo', bodyOf(3))).toEqual(bodyOf(3));
  });

  test.each([
    ['a closed connection', (stream) => stream.session.destroy()],
    ['a cancelled stream', (stream) => stream.close(http2.constants.NGHTTP2_CANCEL)],
    ['a reply without a status', (stream) => stream.end(prefixed(bodyOf(3)))],
  ])('does not take %s for an answer', async (_, onStream) => {
    const client = await clientOf(onStream);
    await expect(client.call('/any', bodyOf(1))).rejects.toThrow('the connection broke');
  });

  test('fails a call at once after it was closed', async () => {
    const client = await clientOf(echo);
    client.close();
    await expect(client.call('/echo', bodyOf(1))).rejects.toThrow('the connection broke');
  });
});

describe('the server', () => {
  const serve = (answer) => portOf(createServer((socket) => serveGrpc(socket, answer)));
  const sessionOf = (port, options) => http2.connect(`http://127.0.0.1:${port}`, options).on('error', () => {});

  async function call(session, path, message) {
    const stream = session.request({ ':method': 'POST', ':path': path }).end(prefixed(message));
    const headers = {};
    for (const event of ['response', 'trailers']) stream.on(event, (more) => Object.assign(headers, more));
    return { body: await buffer(stream), headers };
  }

  test.each([
    ['default windows', {}],
    ['small windows', { settings: { initialWindowSize: 3000 } }],
    ['padding', { paddingStrategy: http2.constants.PADDING_STRATEGY_MAX }],
  ])('answers each call by its path, with %s', async (_, options) => {
    const session = sessionOf(await serve(async (path, body) => Buffer.concat([Buffer.from(path), body])), options);
    const paths = fc.oneof(fc.constantFrom('/', '/index.html', '/a'), fc.stringMatching(/^\/[!-~]{0,200}$/));
    const answers = (calls) =>
      Promise.all(
        calls.map(async ([path, size], index) => {
          const { body, headers } = await call(session, path, bodyOf(size, index));
          expect(headers['grpc-status']).toBe('0');
          expect(body.equals(prefixed(Buffer.concat([Buffer.from(path), bodyOf(size, index)])))).toBe(true);
        }),
      ).then(() => {});
    await holds(fc.asyncProperty(fc.array(fc.tuple(paths, sizes), { maxLength: 6 }), answers), 15);
  });

  test('follows a table of headers that keeps evicting', async () => {
    const session = sessionOf(await serve(async (path) => Buffer.from(path)));
    for (let index = 0; index < 400; index++) {
      const stream = session.request({ ':method': 'POST', ':path': `/${index % 7}`, 'x-call': `call ${index % 150}` });
      expect(await buffer(stream.end(prefixed(bodyOf(0))))).toEqual(prefixed(Buffer.from(`/${index % 7}`)));
    }
  });

  test.each(['not passed on: é 日本 100%', '🙂'.repeat(9000), `a${'🙂'.repeat(9000)}`])(
    'refuses with a status and the start of the reason (%#)',
    async (reason) => {
      const session = sessionOf(await serve(() => Promise.reject(new StatusError(12, reason))));
      const { headers } = await call(session, '/any', bodyOf(1));
      expect(headers['grpc-status']).toBe('12');
      expect(decodeURIComponent(headers['grpc-message']).slice(0, 1000)).toBe(reason.slice(0, 1000));
    },
  );

  test('answers a ping', async () => {
    const session = sessionOf(await serve(async (_, body) => body));
    await once(session, 'connect');
    const [error, , payload] = await new Promise((resolve) => session.ping(bodyOf(8), (...all) => resolve(all)));
    expect([error, payload]).toEqual([null, bodyOf(8)]);
  });

  test('outlives connections that send nonsense', async () => {
    const port = await serve(async (_, body) => body);
    const frames = fc.record({ type: fc.nat(10), flags: fc.nat(255), stream: fc.nat(3), payload: fc.uint8Array() });
    const nonsense = async (all) => {
      const bytes = all.map(({ type, flags, stream, payload }) =>
        Buffer.of(0, 0, payload.length, type, flags, 0, 0, 0, stream, ...payload),
      );
      const socket = createConnection(port, '127.0.0.1').on('error', () => {});
      socket.resume().end(Buffer.concat([Buffer.alloc(24), ...bytes]));
      await new Promise((resolve) => socket.on('close', resolve));
    };
    await holds(fc.asyncProperty(fc.array(frames), nonsense), 100);
    expect((await call(sessionOf(port), '/echo', bodyOf(3))).body).toEqual(prefixed(bodyOf(3)));
  });
});
