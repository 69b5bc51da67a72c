// Stands between Terraform and its providers. Terraform attaches to us as it would to a provider under a debugger.
import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { join } from 'node:path';
import { StatusError, serveGrpc } from '../../provider/grpc/calls';
import { METHODS } from '../../provider/messages';
import { pathOf } from '../../provider/protocol';
import { describeError } from '../../support/errors';
import { socketFolder } from '../../support/private-folder';
import { type Answers, Connection } from './connection';
import { CallFailed } from './crashes';
import type { ProviderPool } from './pool';

export type { Answer, Answers, Call } from './connection';

/** There Node cannot listen on a socket file, so we listen on a port. */
const IS_WINDOWS = process.platform === 'win32';

export interface ProxiedProvider {
  /** `HOST/NAMESPACE/TYPE` each. Terraform and OpenTofu know one provider under different hosts. */
  readonly addresses: readonly string[];
  readonly pool: ProviderPool;
  /** Terraform is told only of these types. Default: all. */
  readonly isUsed?: (type: string) => boolean;
  /** For an isolated provider, which requires arguments that the user's environment would supply. */
  readonly isProviderBlockOptional?: boolean;
  readonly answers: Answers;
}

export interface Proxy {
  /** For each Terraform command that should go through the proxy. */
  readonly env: { readonly TF_REATTACH_PROVIDERS: string };
  /** Leaves the pools running. */
  close(): void;
}

export async function startProxy(providers: readonly ProxiedProvider[]): Promise<Proxy> {
  const isAllowed = IS_WINDOWS ? (await import('./same-user')).sameUserTest() : () => true;
  const folder = socketFolder();
  const closers = [folder.remove];
  const reattach: Record<string, object> = {};
  for (const [index, provider] of providers.entries()) {
    const server = serverFor(provider, isAllowed);
    server.on('connection', (socket) => closers.unshift(() => void socket.destroy()));
    closers.unshift(() => void server.close());
    const Addr = await listen(server, join(folder.path, String(index)));
    // Without `Test`, Terraform would kill the process `Pid` when it is done.
    const entry = {
      Protocol: 'grpc',
      ProtocolVersion: provider.pool.schemas.protocol,
      Pid: process.pid,
      Test: true,
      Addr,
    };
    for (const address of provider.addresses) reattach[address] = entry;
  }
  return {
    env: { TF_REATTACH_PROVIDERS: JSON.stringify(reattach) },
    close() {
      for (const close of closers) close();
    },
  };
}

async function listen(server: Server, socket: string): Promise<{ Network: string; String: string }> {
  await once(IS_WINDOWS ? server.listen(0, '127.0.0.1') : server.listen(socket), 'listening');
  if (!IS_WINDOWS) return { Network: 'unix', String: socket };
  return { Network: 'tcp', String: `127.0.0.1:${(server.address() as AddressInfo).port}` };
}

function serverFor(provider: ProxiedProvider, isAllowed: (socket: Socket) => boolean): Server {
  const { pool, isUsed = () => true, isProviderBlockOptional, answers } = provider;
  const { protocol } = pool.schemas;
  const { schemas, identities, functions } = pool.schemas.trimmed(isUsed, isProviderBlockOptional);
  const routes = new Map<string, (connection: Connection, message: Buffer) => Promise<Uint8Array>>([
    [pathOf(protocol, 'GetProviderSchema'), async () => schemas],
    [pathOf(protocol, 'GetResourceIdentitySchemas'), async () => identities],
    [pathOf(protocol, 'GetFunctions'), async () => functions],
    [pathOf(protocol, 'StopProvider'), () => pool.interrupt().then(() => new Uint8Array())],
  ]);
  for (const method of METHODS) {
    routes.set(pathOf(protocol, method), (connection, message) => connection.answer(method, message));
  }
  return createServer((socket) => {
    if (!isAllowed(socket)) return void socket.destroy();
    const connection = new Connection(pool, answers);
    serveGrpc(socket, (path, message) => (routes.get(path) ?? refuse)(connection, message).catch(asStatus));
  });
}

const refuse = (): Promise<never> =>
  Promise.reject(new StatusError(StatusError.UNIMPLEMENTED, 'tfdoctor passes on only the calls of a plan'));

function asStatus(error: unknown): never {
  if (error instanceof StatusError) throw error;
  if (error instanceof CallFailed) throw new StatusError(error.status ?? StatusError.INTERNAL, error.message);
  throw new StatusError(StatusError.INTERNAL, describeError(error));
}
