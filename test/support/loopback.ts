import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type OutgoingHttpHeaders, type RequestListener } from 'node:http';
import { createServer as createSecureServer, type ServerOptions } from 'node:https';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export async function listen(handler?: RequestListener, tls?: ServerOptions) {
  const server = (tls ? createSecureServer(tls, handler) : createServer(handler)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: (server.address() as AddressInfo).port };
}

export async function freePort() {
  const { server, port } = await listen();
  await once(server.close(), 'close');
  return port;
}

type Request = { method?: string; url: URL; headers: IncomingHttpHeaders; body: Buffer };
type Reply = [status: number, body?: string | object, headers?: OutgoingHttpHeaders] | 'cut';
type Answer = (request: Request) => Reply | Promise<Reply>;

/**
 * `answer` gets `{ method, url, headers, body }` and gives `[status, body, headers]`, or 'cut' to drop the connection.
 * So may `hooks.onRequest`, which is asked first and is given the means to have the request served all the same.
 */
export async function standIn(answer: Answer, tls?: ServerOptions) {
  const requests: Request[] = [];
  const hooks: { onRequest?(request: Request, serve: () => ReturnType<Answer>): Reply | undefined } = {};
  const protocol = tls ? 'https' : 'http';
  const { server, port } = await listen(async (incoming, response) => {
    const { method, headers } = incoming;
    const body = await buffer(incoming).catch(() => undefined);
    if (!body) return;
    const request = { method, url: new URL(incoming.url ?? '', `${protocol}://${headers.host}`), headers, body };
    requests.push(request);
    const reply = await (hooks.onRequest?.(request, () => answer(request)) ?? answer(request));
    if (reply === 'cut') return incoming.socket.destroy();
    const [status, content = '', more] = reply;
    const isJson = typeof content === 'object' && !Buffer.isBuffer(content);
    response.writeHead(status, { ...(isJson && { 'content-type': 'application/json' }), ...more });
    response.end(isJson ? JSON.stringify(content) : content);
  }, tls);
  const host = `127.0.0.1:${port}`;
  return {
    port,
    host,
    url: `${protocol}://${host}`,
    requests,
    hooks,
    stop: () => server.close().closeAllConnections(),
  };
}
