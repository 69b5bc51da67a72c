// Keeps one provider process going, and finds out which call is to blame when it dies.
import { StatusError } from '../../provider/grpc/calls';
import { decodeReply, type Method } from '../../provider/messages';
import { type Plugin, PluginDied } from '../../provider/plugin';
import { firstError } from '../../provider/protocol';
import { CallFailed, type Crashes } from './crashes';

export { CallFailed } from './crashes';

/** Opening a secret or renewing a lease a second time would leave two of them. */
const NEVER_REPEATED = /^(Open|Renew|Close)EphemeralResource$/;

const GRACE_SECONDS = 2;

interface Process {
  readonly plugin: Plugin;
  /** How many calls it was sent, not counting those that set it up. */
  served: number;
}

export class Supervisor {
  private configuration: Uint8Array | undefined;
  private current: Process | undefined;
  private launching: Promise<Process> | undefined;
  /** The interrupted calls. They are tried again one at a time, while new calls wait. */
  private retries: Promise<unknown> | undefined;
  private callsUnderWay = 0;
  /** Why no further process will be started. */
  private givenUp: string | undefined;

  constructor(
    private readonly launch: () => Promise<Plugin>,
    private readonly seconds: number,
    private readonly crashes: Crashes,
  ) {}

  get isIdle(): boolean {
    return this.callsUnderWay === 0;
  }

  get isConfigured(): boolean {
    return this.configuration !== undefined;
  }

  /** Rejects with a CallFailed, or with a DoctorError if the provider cannot be started. */
  async call(method: Method, message: Uint8Array): Promise<Buffer> {
    this.callsUnderWay++;
    try {
      while (this.retries) await this.retries;
      const result = await this.attempt(method, message);
      return result instanceof PluginDied ? await this.retryAlone(method, message, result) : result;
    } finally {
      this.callsUnderWay--;
    }
  }

  warmUp(): void {
    this.alive().catch(() => {});
  }

  /** Settings that the provider accepts are sent to each later process too. */
  async configure(message: Uint8Array): Promise<Buffer> {
    const reply = await this.call('ConfigureProvider', message);
    if (isAccepted(reply)) this.configuration = message;
    return reply;
  }

  /** After Ctrl-C, Terraform keeps its lock until every call has ended. So a call that does not break off is ended. */
  async interrupt(): Promise<void> {
    this.givenUp = 'the plan was interrupted';
    await this.current?.plugin.call('StopProvider', new Uint8Array(), GRACE_SECONDS).catch(() => {});
    setTimeout(() => this.stop(), GRACE_SECONDS * 1000).unref();
  }

  stop(): void {
    this.givenUp ??= 'the provider was stopped';
    this.current?.plugin.stop();
  }

  /** A panic can follow its call by some time. So a call is convicted only by a process that served nothing else. */
  private async attempt(method: Method, message: Uint8Array): Promise<Buffer | PluginDied> {
    const running = await this.alive();
    running.served++;
    try {
      return await running.plugin.call(method, message, this.seconds);
    } catch (error) {
      if (error instanceof StatusError) throw new CallFailed('refused', error.reason, error.status);
      if (error instanceof PluginDied && (running.served > 1 || this.givenUp)) return error;
      throw error instanceof PluginDied ? this.crashes.convict(error) : error;
    }
  }

  private retryAlone(method: Method, message: Uint8Array, death: PluginDied): Promise<Buffer> {
    if (NEVER_REPEATED.test(method))
      throw new CallFailed('abandoned', 'the provider died during a call that must not be repeated');
    const retry = async (): Promise<Buffer> => {
      // Every further hang costs a whole deadline, so the second try has to be the one that decides.
      if (death.overdue === message && this.current?.served) this.current.plugin.stop();
      for (;;) {
        const result = await this.attempt(method, message);
        if (!(result instanceof PluginDied)) return result;
      }
    };
    const result = Promise.resolve(this.retries).then(retry);
    const last = Promise.allSettled([result]).then(() => {
      if (this.retries === last) this.retries = undefined;
    });
    this.retries = last;
    return result;
  }

  private async alive(): Promise<Process> {
    if (!this.launching && this.current?.plugin.isAlive) return this.current;
    if (!this.launching && this.current) this.givenUp ??= this.crashes.countRestart();
    if (this.givenUp) throw new CallFailed('abandoned', this.givenUp);
    this.launching ??= this.start().finally(() => {
      this.launching = undefined;
    });
    return this.launching;
  }

  private async start(): Promise<Process> {
    const plugin = await this.launch();
    this.current = { plugin, served: 0 };
    void plugin.death.then((death) => this.crashes.record(death));
    if (this.configuration && !this.givenUp) {
      // An unconfigured provider panics on every call, and each healthy instance would be convicted.
      const reply = await plugin.call('ConfigureProvider', this.configuration, this.seconds).catch(() => undefined);
      if (!reply || !isAccepted(reply)) this.givenUp = 'the provider could not be configured again after it died';
    }
    if (!this.givenUp) return this.current;
    plugin.stop();
    throw new CallFailed('abandoned', this.givenUp);
  }
}

const isAccepted = (reply: Buffer): boolean => !firstError(decodeReply('ConfigureProvider', reply).diagnostics);
