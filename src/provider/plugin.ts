import { once } from 'node:events';
import { createConnection } from 'node:net';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { DoctorError } from '../support/errors';
import { GrpcClient, StatusError } from './grpc/calls';
import { type ProtocolVersion, pathOf } from './protocol';
import { type Isolation, type Sandboxed, startSandboxed } from './sandbox';

const START_SECONDS = 60;
const MOST_OUTPUT = 1 << 18;
/** Elsewhere a provider's socket is in a folder that only we can enter. */
const LISTENS_ON_PORT = process.platform === 'win32';

type MutualTls = typeof import('./mutual-tls');

/** The process ended, or was ended because it did not answer. All calls under way get the same one. */
export class PluginDied extends Error {
  constructor(
    readonly output: string,
    readonly hasHung: boolean,
    /** Whether the process was ended from outside: by tfdoctor, by the user, or for want of memory. */
    readonly wasStopped: boolean,
    /** The request that passed its deadline. */
    readonly overdue?: Uint8Array,
  ) {
    super('the provider stopped');
  }
}

/** One running provider process. */
export class Plugin {
  protocol: ProtocolVersion = 5;
  isAlive = true;
  private connection: GrpcClient | undefined;
  private hasHung = false;
  private overdue: Uint8Array | undefined;
  /** Settles once the process has ended, for whatever reason. */
  readonly death: Promise<PluginDied>;

  private constructor(private readonly sandboxed: Sandboxed) {
    let output = '';
    sandboxed.child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      // Logs are dropped as they pile up, but the beginning of a panic is always kept.
      if (output.length > MOST_OUTPUT && !/^(panic|fatal error): /m.test(output)) output = output.slice(-1000);
      if (output.length <= MOST_OUTPUT) output += text;
    });
    this.death = once(sandboxed.child, 'close')
      .catch((error: Error) => (output = error.message))
      .then(() => {
        const wasKilled = /^SIG(KILL|TERM)$/.test(sandboxed.child.signalCode ?? '');
        const death = new PluginDied(output, this.hasHung, !this.isAlive || wasKilled, this.overdue);
        this.stop();
        return death;
      });
  }

  /** `name` is for errors. */
  static async start(binary: string, name: string, isolation: Isolation, needsTls = LISTENS_ON_PORT): Promise<Plugin> {
    const tls = needsTls ? await import('./mutual-tls') : undefined;
    const plugin = new Plugin(startSandboxed(binary, isolation, tls?.tlsEnvironment));
    const line = once(createInterface(plugin.sandboxed.child.stdout as Readable), 'line');
    const answer = await plugin.within(START_SECONDS, Promise.race([line, plugin.death]));
    const problem = answer instanceof PluginDied ? whyNotStarted(answer) : plugin.connect(String(answer[0]), tls);
    if (!problem) return plugin;
    plugin.stop();
    throw new DoctorError(`cannot start ${name} (${binary}): ${problem}`);
  }

  /** Returns what is wrong with the handshake, if anything. */
  private connect(handshake: string, tls: MutualTls | undefined): string | undefined {
    const [core, protocol, network, address = '', transport, certificate = ''] = handshake.split('|');
    if (core !== '1' || !address) return 'it is not a provider plugin.';
    if ((protocol !== '5' && protocol !== '6') || transport !== 'grpc') {
      return `it speaks plugin protocol ${protocol}, and tfdoctor needs 5 or 6.`;
    }
    this.protocol = Number(protocol) as ProtocolVersion;
    const to = network === 'unix' ? { path: address } : { host: '127.0.0.1', port: Number(address.split(':').at(-1)) };
    const socket = tls ? tls.connectSecurely(to, certificate) : createConnection(to);
    if (!socket) return 'it offers no TLS certificate, so other users could reach it.';
    this.connection = new GrpcClient(socket);
    // What a provider prints goes to this stream, and it would stall if nobody read it.
    this.connection.discard('/plugin.GRPCStdio/StreamStdio');
    return undefined;
  }

  /** Rejects with a StatusError or a PluginDied. */
  async call(method: string, message: Uint8Array, seconds: number): Promise<Buffer> {
    try {
      const reply = (this.connection as GrpcClient).call(pathOf(this.protocol, method), message);
      return await this.within(seconds, reply, message);
    } catch (error) {
      // A panic shows only on standard error, which is complete only once the process has ended.
      throw error instanceof StatusError ? error : await this.within(seconds, this.death);
    }
  }

  stop(): void {
    this.isAlive = false;
    this.connection?.close();
    this.sandboxed.stop();
  }

  private async within<T>(seconds: number, work: Promise<T>, request?: Uint8Array): Promise<T> {
    const timer = setTimeout(() => {
      this.hasHung = true;
      this.overdue ??= request;
      this.stop();
    }, seconds * 1000);
    try {
      return await work;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** The provider's output is safe to show here, because no state has been sent to it yet. */
export function whyNotStarted({ output, hasHung }: PluginDied): string {
  const said = /^(panic|fatal error): .*/m.exec(output)?.[0] ?? output.trim().split('\n').at(-1);
  return hasHung ? 'it did not answer in time.' : said?.slice(0, 300) || 'it exited without any output.';
}
