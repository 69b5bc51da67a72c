// One call to the provider, and what its answer means.

import { StatusError } from '../provider/grpc/calls';
import { PluginDied } from '../provider/plugin';
import { type Diagnostic, firstError, type IdentitySchema } from '../provider/protocol';
import type { RunningProvider, Upgrade, UpgradeReply } from '../provider/provider';
import type { ResourceSchema } from '../provider/schema';
import { type Panic, parsePanic } from '../support/go-panic';
import type { Path } from '../support/json';
import { identityType } from './identity';
import { failed, type Outcome, PASSED, unchecked } from './outcome';
import { safeTitle } from './redact';
import { flawOf } from './result';

const MOST_FRAMES = 2;

export const NEEDS_CLIENT = 'the upgrade needs a configured provider';

const CLIENT_ERRORS =
  /unconfigured|not (yet |been |properly )?(configured|initiali[sz]ed)|client is nil|nil client|dial tcp|proxyconnect|network is unreachable/i;

export interface Attempt {
  readonly outcome: Outcome;
  /** The process ended. If other calls were under way, any of them may be to blame. */
  readonly hasDied?: boolean;
  readonly hasHung?: boolean;
}

export async function attemptUpgrade(provider: RunningProvider, request: Upgrade): Promise<Attempt> {
  try {
    const reply = await provider.upgrade(request);
    const error = firstError(reply.diagnostics);
    return { outcome: error ? outcomeOfError(error, request) : await outcomeOfResult(reply, provider, request) };
  } catch (error) {
    if (error instanceof PluginDied)
      return { outcome: outcomeOfDeath(error, request), hasDied: true, hasHung: error.hasHung };
    if (error instanceof StatusError) return { outcome: unchecked(error.reason) };
    throw error;
  }
}

async function outcomeOfResult(reply: UpgradeReply, provider: RunningProvider, request: Upgrade): Promise<Outcome> {
  if ('identity' in reply) {
    const type = identityType((await provider.identitySchemaOf(request.type)) as IdentitySchema);
    const flaw = flawOf(reply.identity?.value, { type });
    return flaw ? failed({ kind: 'identity', title: flaw.title, path: ['identity', ...(flaw.path ?? [])] }) : PASSED;
  }
  const flaw = flawOf(reply.value, provider.schemaOf(request.type) as ResourceSchema);
  return flaw ? failed({ kind: 'error', ...flaw }) : { status: 'passed', value: reply.value };
}

function outcomeOfError({ summary, detail, path }: Diagnostic, request: Upgrade): Outcome {
  const output = `${summary}\n${detail}`.trim();
  if (CLIENT_ERRORS.test(output)) return unchecked(NEEDS_CLIENT);
  const steps = path?.steps ?? [];
  const mapKey = steps.findIndex(({ kind }) => kind === 'key');
  const shown: Path = (mapKey < 0 ? steps : steps.slice(0, mapKey)).map((step) =>
    step.kind === 'name' ? step.name : step.index,
  );
  const kind = request.isIdentity ? 'identity' : 'error';
  return failed({ kind, title: safeTitle(summary, request), path: shown.length > 0 ? shown : undefined, output });
}

function outcomeOfDeath({ output, hasHung }: PluginDied, request: Upgrade): Outcome {
  if (hasHung) return unchecked('the provider did not answer in time (--replay-timeout)');
  const panic = parsePanic(output);
  if (!panic) return unchecked('the provider ended without a panic');
  if (isMissingClient(panic)) return unchecked(NEEDS_CLIENT);
  return failed({
    kind: 'panic',
    title: panic.kind ?? safeTitle(panic.message, request),
    frames: panic.frames.slice(0, MOST_FRAMES),
    output: output.slice(output.indexOf(panic.message)).trim(),
    // The nil pointer may be the client, which replay does not configure.
    isDoubtful: panic.kind === 'nil pointer dereference',
  });
}

/**
 * Whether the panic is due to the missing client. Stored JSON never decodes to a provider's own type, so such a nil is
 * the client.
 */
function isMissingClient({ kind = '', frames: [top = ''] }: Panic): boolean {
  if (kind === 'nil pointer dereference') return /\(\*?\w*(Client|Config|Meta|Provider)\w*\)/.test(top);
  return /is nil, not (?!json\.|\*schema\.Set)(\*?\w+\.\w+|func)/.test(kind);
}
