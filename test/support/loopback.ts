import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';

export async function listen(handler?) {
  const server = createServer(handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  return { server, port: server.address().port };
}

export async function freePort() {
  const { server, port } = await listen();
  await once(server.close(), 'close');
  return port;
}

/** `answer` returns `[status, body, headers]`, or 'cut' to drop the connection. Every request is recorded. */
export async function standIn(answer) {
  const requests = [];
  const { server, port } = await listen(async (incoming, response) => {
    const { method, headers } = incoming;
    const url = new URL(incoming.url, `http://${headers.host}`);
    const request = { method, url, headers, body: (await buffer(incoming)).toString() };
    requests.push(request);
    const reply = await answer(request);
    if (reply === 'cut') return incoming.socket.destroy();
    const [status, body, replyHeaders] = reply;
    response.writeHead(status, replyHeaders).end(body);
  });
  const stop = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${port}`, requests, stop };
}
