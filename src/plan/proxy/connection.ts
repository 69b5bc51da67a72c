import { StatusError } from '../../provider/grpc/calls';
import {
  decodeReply,
  decodeRequest,
  encodeReply,
  encodeRequest,
  type Method,
  type Replies,
  type Requests,
} from '../../provider/messages';
import type { ProviderSchemas } from '../../provider/schemas';
import type { ProviderPool } from './pool';
import type { Supervisor } from './supervisor';

export interface Call<M extends Method> {
  readonly method: M;
  readonly request: Requests[M];
  readonly schemas: ProviderSchemas;
  /** The same object for all the calls of one provider block. */
  readonly connection: object;
  readonly isConfigured: boolean;
  /** Sends the request, or another in its place, to the real provider. Rejects with a CallFailed. */
  forward(request?: Requests[M]): Promise<Replies[M]>;
}

export type Answer<M extends Method> = (call: Call<M>) => Promise<Partial<Replies[M]>> | Partial<Replies[M]>;

/** A call that is not listed is refused. */
export type Answers = { readonly [M in Method]?: 'forward' | Answer<M> };

/** One connection from Terraform, which opens a new one for each provider block. */
export class Connection {
  private configured: Supervisor | undefined;

  constructor(
    private readonly pool: ProviderPool,
    private readonly answers: Answers,
  ) {}

  async answer<M extends Method>(method: M, message: Uint8Array): Promise<Uint8Array> {
    const answer = this.answers[method] as 'forward' | Answer<M> | undefined;
    if (!answer) throw new StatusError(StatusError.UNIMPLEMENTED, `tfdoctor does not pass on ${method}`);
    if (answer === 'forward') return this.send(method, message);
    let request: Requests[M] | undefined;
    let last: { readonly reply: Replies[M]; readonly bytes: Uint8Array } | undefined;
    const reply = await answer({
      method,
      // Most calls of a healthy plan are passed on unread.
      get request() {
        request ??= decodeRequest(method, message);
        return request;
      },
      schemas: this.pool.schemas,
      connection: this,
      isConfigured: this.configured !== undefined,
      forward: async (sent) => {
        const bytes = await this.send(method, !sent || sent === request ? message : encodeRequest(method, sent));
        last = { bytes, reply: decodeReply(method, bytes) };
        return last.reply;
      },
    });
    // A reply that comes back from `answer` untouched need not be encoded again.
    return reply === last?.reply ? last.bytes : encodeReply(method, reply);
  }

  private async send(method: Method, message: Uint8Array): Promise<Uint8Array> {
    if (method !== 'ConfigureProvider') return (this.configured ?? this.pool.unconfigured).call(method, message);
    const { supervisor, reply } = await this.pool.configure(message);
    if (supervisor.isConfigured) this.configured = supervisor;
    return reply;
  }
}
