// Accounts for every failure in a log.
import { describeLock } from '../store/lock-holder';
import { groupBy, unique } from '../support/collections';
import { listOf, sentences } from '../support/words';
import type { Phase, Problem } from './explanation';
import type { Crash, LogFacts } from './log-facts';
import type { LoggedError } from './logged-errors';
import { type NextCommands, nextStep } from './next-steps';
import { classify, phaseOfCall, phaseOfFrames } from './phases';
import type { Replacement } from './replacements';

const MOST_FRAMES = 3;

export function problemsOf(facts: LogFacts, commands: NextCommands): Problem[] {
  return [
    ...facts.crashes.map((crash) => crashProblem(crash, facts, commands)),
    ...(facts.crashes.length === 0 ? unseenCrashes(facts.interrupted, commands) : []),
    ...facts.errors.map((error) => errorProblem(error, commands)),
    ...facts.replacements.map((replacement) => replacementProblem(replacement, commands)),
  ];
}

const addressesOf = (errors: readonly LoggedError[]): string[] =>
  unique(errors.flatMap(({ address }) => address ?? []));

function crashProblem(
  { provider, panic }: Crash,
  { interrupted, providers }: LogFacts,
  commands: NextCommands,
): Problem {
  const frames = panic.frames.slice(0, MOST_FRAMES);
  const cause = panic.kind ? `: ${panic.kind}` : '';
  const own = interrupted.filter((error) => !provider || mayBelongTo(provider, error, interrupted));
  const phase =
    phaseOfCall(panic.call) ??
    (panic.isCli ? undefined : (phaseOfFrames(panic.frames) ?? onlyPhaseOf(own))) ??
    'unknown';
  if (panic.isCli) {
    const next = `Try a later release of Terraform or OpenTofu. A stored value can still be the cause: \`${commands.check}\``;
    return { phase, summary: `Terraform itself panicked${cause}`, addresses: [], frames, next };
  }
  // Only a call of the kind that the stack shows can be guilty. The others were merely under way.
  const isSuspect = ({ call }: LoggedError): boolean =>
    !call || phase === 'unknown' || (panic.call ? sameCall(call, panic.call) : phaseOfCall(call) === phase);
  const name = sentences('The provider', provider, provider && providers.get(provider)?.text);
  const addresses = addressesOf(own.filter(isSuspect));
  const suspects = addresses.length > 1 ? ', in one of these' : '';
  return { phase, summary: `${name} panicked${cause}${suspects}`, addresses, frames, next: nextStep(phase, commands) };
}

/** Protocols 5 and 6 name their calls of configuring and validating differently. */
const sameCall = (a: string, b: string): boolean =>
  a === b || (phaseOfCall(a) === phaseOfCall(b) && /^(Configure|Validate|Prepare)/.test(a));

/** A type need not start with its provider's name, so the name decides only where some type does. */
function mayBelongTo(provider: string, error: LoggedError, all: readonly LoggedError[]): boolean {
  const prefix = `${provider.replace(/-(beta|alpha)$/, '')}_`;
  if (!error.type) return !error.address || error.address.includes(`/${provider}"]`);
  return error.type.startsWith(prefix) || !all.some(({ type }) => type?.startsWith(prefix));
}

function onlyPhaseOf(errors: readonly LoggedError[]): Phase | undefined {
  const phases = unique(errors.flatMap(({ call }) => phaseOfCall(call) ?? []));
  return phases.length === 1 ? phases[0] : undefined;
}

/** OpenTofu leaves the stack out, and so do many excerpts. */
function unseenCrashes(interrupted: readonly LoggedError[], commands: NextCommands): Problem[] {
  const named = interrupted.filter(({ call }) => call);
  const byPhase = groupBy(named.length > 0 ? named : interrupted, ({ call }): Phase => phaseOfCall(call) ?? 'unknown');
  return [...byPhase].map(([phase, errors]) => ({
    phase,
    summary: 'A provider stopped during these calls, and the log does not show which one was the cause',
    addresses: addressesOf(errors),
    next: nextStep(byPhase.size === 1 ? phase : 'unknown', commands),
  }));
}

function errorProblem(error: LoggedError, commands: NextCommands): Problem {
  const { phase, summary } = classify(error);
  const next = phase === 'lock' ? lockStep(error.text) : undefined;
  return { phase, summary, addresses: addressesOf([error]), next: next ?? nextStep(phase, commands) };
}

function lockStep(text: string): string | undefined {
  const field = (name: string): string | undefined =>
    new RegExp(`^\\s*${name}: +([\\w@.:/ +\\\\-]+)$`, 'm').exec(text)?.[1]?.trim();
  const [id, who] = [field('ID'), field('Who')];
  if (!id || !/^[\w./-]+$/.test(id)) return undefined;
  const since = /^\S+ \d\d:\d\d/.exec(field('Created') ?? '')?.[0];
  const holder = describeLock({ who, operation: field('Operation') });
  return `The state ${holder}${since ? ` since ${since}` : ''}. Wait for that run. If it is gone, run \`terraform force-unlock ${id}\`.`;
}

const replacementProblem = ({ address, attributes }: Replacement, commands: NextCommands): Problem => ({
  phase: 'plan',
  summary: `The plan has a replacement${attributes.length > 0 ? `, forced by ${listOf(attributes)}` : ''}`,
  addresses: [address],
  attributes,
  next: `Do not apply it unless you meant it. If a bump brought it, add --from SOURCE@OLD_VERSION to see what the bump changes: \`${commands.plan}\``,
});
