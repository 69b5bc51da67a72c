// Lets a provider whose network is cut reach our own loopback servers, and nothing else.
import type { ChildProcess } from 'node:child_process';
import { connect, type Server } from 'node:net';
import { pipeline } from 'node:stream';

// A socket stays in the network namespace where it was made. So this runs there before the provider does: it switches
// loopback on (ioctl SIOCSIFFLAGS with IFF_UP), listens on each port, and hands the listening sockets to us.
const LISTEN_INSIDE = `
  const [koffi, ...ports] = process.argv.slice(1);
  const libc = require(koffi).load(null);
  const request = Buffer.alloc(40);
  request.write('lo');
  request[require('os').endianness() === 'LE' ? 16 : 17] = 1;
  libc.func('int ioctl(int, unsigned long, void *)')(libc.func('int socket(int, int, int)')(2, 2, 0), 0x8914, request);
  process.on('message', () => process.exit());
  for (const port of ports) {
    const server = require('net').createServer().listen(Number(port), '127.0.0.1', () => process.send(port, server));
  }
`;

/** The start of a command line. The provider's executable follows it. The process needs an `ipc` channel. */
export const bridgeCommand = (ports: readonly number[]): string[] => [
  '/bin/sh',
  '-c',
  `"$1" -e "$2" "$3" ${ports.join(' ')} && exec "$4"`,
  'sh',
  process.execPath,
  LISTEN_INSIDE,
  require.resolve('koffi'),
];

/** Passes each connection that the child makes to the same port of our own loopback, for as long as it runs. */
export function serveBridge(child: ChildProcess, ports: readonly number[]): void {
  const waiting = new Set(ports.map(String));
  child.on('message', (port: string, server: Server) => {
    if (!waiting.delete(port)) return;
    server.on('connection', (inside) => pipeline(inside, connect(Number(port), '127.0.0.1'), inside, () => {}));
    child.once('exit', () => server.close());
    if (waiting.size === 0) child.send('done', () => {});
  });
}
