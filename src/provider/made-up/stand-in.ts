// The only servers that an isolated provider can reach. They answer its sign-in, and refuse and count all else.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { privateFolder } from '../../support/private-folder';
import { HTTP_HOST, HTTPS_HOST, type MadeUp } from './made-up';

/** Go puts a proxy's status text into its error, so these words show which errors a refusal caused. */
export const REFUSAL = 'tfdoctor is offline';

export class StandIn {
  /** How many requests have been refused so far. */
  refused = 0;
  /** To bridge into the provider's network namespace. */
  readonly ports: number[] = [];
  /** To add to the provider's environment. */
  env: Record<string, string> = {};
  private readonly hosts = new Map<string, string>();
  private readonly closers: (() => void)[] = [];

  private constructor(readonly madeUp: MadeUp) {}

  static async start(madeUp: MadeUp): Promise<StandIn> {
    const standIn = new StandIn(madeUp);
    await standIn.listen(createServer(), HTTP_HOST);
    const proxy = `http://${HTTP_HOST}`;
    standIn.env = standIn.fill({ HTTP_PROXY: proxy, HTTPS_PROXY: proxy, ...madeUp.env });
    if (JSON.stringify(madeUp.set ?? {}).includes(HTTPS_HOST)) await standIn.listenWithTls();
    return standIn;
  }

  /** Puts the servers' addresses in place of their placeholders. */
  fill<T>(data: T): T {
    const text = [...this.hosts].reduce((json, [name, host]) => json.replaceAll(name, host), JSON.stringify(data));
    return JSON.parse(text);
  }

  close(): void {
    for (const close of this.closers.splice(0)) close();
  }

  private async listenWithTls(): Promise<void> {
    const [https, { loopbackCertificate }] = await Promise.all([import('node:https'), import('../certificate')]);
    const { key, cert } = loopbackCertificate();
    const folder = privateFolder();
    this.closers.push(folder.remove);
    this.env.SSL_CERT_FILE = join(folder.path, 'stand-in.pem');
    writeFileSync(this.env.SSL_CERT_FILE, cert);
    await this.listen(https.createServer({ key, cert }), HTTPS_HOST);
  }

  private async listen(server: Server, placeholder: string): Promise<void> {
    server.on('request', (request, response) => this.answer(request, response));
    server.on('connect', (_request, socket) => {
      this.refused++;
      socket.on('error', () => {}).end(`HTTP/1.1 403 ${REFUSAL}\r\n\r\n`);
    });
    await once(server.listen(0, '127.0.0.1').unref(), 'listening');
    const { port } = server.address() as AddressInfo;
    this.ports.push(port);
    this.hosts.set(placeholder, `127.0.0.1:${port}`);
    this.closers.push(() => server.close().closeAllConnections());
  }

  private answer(request: IncomingMessage, response: ServerResponse): void {
    const reply = this.madeUp.replies?.find(({ url }) => url.test(request.url ?? ''));
    if (!reply) this.refused++;
    request.resume();
    response.writeHead(reply ? 200 : 403, reply ? 'OK' : REFUSAL, { 'content-type': 'application/json' });
    response.end(JSON.stringify(reply ? this.fill(reply.body) : { message: REFUSAL, errors: [REFUSAL] }));
  }
}
