// One provider during one offline plan, and what its failures mean there.
import type { MadeUp } from '../../provider/made-up/made-up';
import { REFUSAL, type StandIn } from '../../provider/made-up/stand-in';
import type { Method, Replies, Requests } from '../../provider/messages';
import { type Diagnostic, ERROR } from '../../provider/protocol';
import type { Value } from '../../provider/values';
import type { Environment } from '../../support/environment';
import { parsePanic } from '../../support/go-panic';
import type { Provider } from '../../terraform/provider-address';
import { describeFailure, type Observer } from '../observe';
import type { Excuse } from '../outcome';
import { CallFailed } from '../proxy/crashes';
import type { Call } from '../proxy/proxy';
import { EXCUSES } from './excuses';
import { gateOf } from './gate';
import type { StoredObjects } from './stored';

export interface OfflineProvider {
  readonly provider: Provider;
  readonly version: string;
  readonly standIn: StandIn;
  readonly stored: StoredObjects;
  readonly observer: Observer;
  /** The user's, from which a few settings such as the region are taken. */
  readonly env: Environment;
  onConfigure(settings: Uint8Array): void;
}

const NETWORK_ERROR = new RegExp(
  `${REFUSAL}|127\\.0\\.0\\.1|localhost|dial (tcp|udp)|no such host|network is unreachable|cluster unreachable`,
  'i',
);
const NO_CLIENT =
  /nil pointer|interface (\{\} )?is nil|unconfigured|not (been )?configured|no client config|(client|provider) (is|was) (not|nil)|credentials/i;

export type Attempt<M extends Method> =
  | { readonly reply: Replies[M] }
  | { readonly reply?: undefined; readonly cause: Diagnostic | CallFailed; readonly excuse?: Excuse };

export const failureOf = (error: unknown): CallFailed => {
  if (error instanceof CallFailed) return error;
  throw error;
};

/** Forwards a call. A failure comes with an excuse if being offline may have caused it. */
export async function attemptCall<M extends Method>(
  { standIn }: OfflineProvider,
  call: Call<M>,
  request?: Requests[M],
): Promise<Attempt<M>> {
  const send = async () => {
    const refusedBefore = standIn.refused;
    const reply = await call.forward(request).catch(failureOf);
    const cause = reply instanceof CallFailed ? reply : reply.diagnostics.find(({ severity }) => severity === ERROR);
    const excuse = cause && excuseFor(cause, call, standIn.madeUp);
    return { reply: reply as Replies[M], cause, excuse, wasRefused: standIn.refused > refusedBefore };
  };
  const gate = gateOf(standIn);
  const first = await gate.together(send);
  // The refused request may have been another call's, and would then excuse a real fault.
  const { reply, cause, excuse, wasRefused } =
    first.cause && !first.excuse && first.wasRefused ? await gate.alone(send) : first;
  return cause ? { cause, excuse: excuse ?? (wasRefused ? EXCUSES.network : undefined) } : { reply };
}

function excuseFor(cause: Diagnostic | CallFailed, call: Call<Method>, madeUp: MadeUp): Excuse | undefined {
  const kind = cause instanceof CallFailed ? cause.kind : 'error';
  const text =
    cause instanceof CallFailed ? (parsePanic(cause.output)?.message ?? '') : `${cause.summary} ${cause.detail}`;
  const isNetworkType = 'type' in call.request && madeUp.networkTypes?.includes(call.request.type);
  if (kind === 'abandoned') return EXCUSES.abandoned;
  if (NETWORK_ERROR.test(text) || (isNetworkType && kind === 'error')) return EXCUSES.network;
  return !call.isConfigured && (NO_CLIENT.test(text) || kind === 'hang') ? EXCUSES.client : undefined;
}

/** The diagnostic that takes the place of a failure. Unless it ends the plan, Terraform goes on as if all were well. */
export function noteFailure(
  { observer, provider }: OfflineProvider,
  { cause, excuse }: { readonly cause: Diagnostic | CallFailed; readonly excuse?: Excuse },
  sent: Value,
  endsPlan = false,
): Diagnostic {
  if (excuse) return observer.skipped(excuse, endsPlan);
  const path = cause instanceof CallFailed ? null : cause.path;
  return observer.failure({ ...describeFailure(cause, sent), provider, endsPlan }, path);
}
