// Accounts for every failure in a log.
import { groupBy, unique } from '../support/collections';
import type { Panic } from '../support/go-panic';
import { listOf, sentences } from '../support/words';
import type { Crash } from './crashes';
import type { Phase, Problem } from './explanation';
import { lockStep } from './locks';
import type { LogFacts } from './log-facts';
import type { LoggedError } from './logged-errors';
import type { LogMatch } from './match';
import { type NextCommands, nextStep } from './next-steps';
import { classify, phaseOfCall, phaseOfFrames } from './phases';
import type { Replacement } from './replacements';

const MOST_FRAMES = 3;

export function problemsOf(facts: LogFacts, matches: readonly LogMatch[], commands: NextCommands): Problem[] {
  // The best match comes last, so that it wins.
  const ruled = new Map(matches.toReversed().flatMap(({ rule, errors }) => errors.map((error) => [error, rule.phase])));
  const hintFor = (error: LoggedError): Phase | undefined =>
    facts.unfinished.has(error.address ?? '') ? 'apply' : ruled.get(error);
  return [
    ...facts.crashes.map((crash) => crashProblem(crash, facts, commands)),
    ...(facts.crashes.length === 0 ? unseenCrashes(facts, commands) : []),
    ...facts.errors.map((error) => errorProblem(error, hintFor(error), commands)),
    ...facts.replacements.map((replacement) => replacementProblem(replacement, commands)),
  ];
}

const addressesOf = (errors: readonly LoggedError[]): string[] =>
  unique(errors.flatMap(({ address }) => address ?? []));

function crashProblem({ provider, version, panic }: Crash, facts: LogFacts, commands: NextCommands): Problem {
  const frames = panic.frames.slice(0, MOST_FRAMES);
  const cause = panic.kind ? `: ${panic.kind}` : '';
  if (panic.isCli && !provider) {
    const next = `Try a later release of Terraform or OpenTofu. A stored value can still be the cause: \`${commands.check}\``;
    const phase = phaseOfCall(panic.call) ?? 'unknown';
    return { phase, summary: `Terraform itself panicked${cause}`, addresses: [], frames, next };
  }
  const own = provider ? callsOf(provider, facts.interrupted) : facts.interrupted;
  const phase = phaseOfCrash(panic, own) ?? (facts.unfinished.size > 0 ? 'apply' : 'unknown');
  // Only a call of the kind that the stack shows can be guilty. The others were merely under way.
  const isSuspect = ({ call }: LoggedError): boolean =>
    !call || phase === 'unknown' || (panic.call ? sameCall(call, panic.call) : phaseOfCall(call) === phase);
  const addresses = suspectsOf(own.filter(isSuspect), phase, facts.unfinished);
  const nameless = panic.call || own.length > 0 ? 'A provider' : 'Terraform or a provider';
  const name = provider
    ? sentences('The provider', provider, (version ?? facts.providers.get(provider))?.text)
    : nameless;
  const suspects = addresses.length > 1 ? ', in one of these' : '';
  return { phase, summary: `${name} panicked${cause}${suspects}`, addresses, frames, next: nextStep(phase, commands) };
}

function phaseOfCrash({ call, frames }: Panic, interrupted: readonly LoggedError[]): Phase | undefined {
  const phases = unique(interrupted.flatMap((error) => phaseOfCall(error.call) ?? []));
  const only = phases.length === 1 ? phases[0] : undefined;
  const guessed = phaseOfFrames(frames);
  // A create or an update ends with a read, which may be all that is left of a stack.
  return phaseOfCall(call) ?? (guessed === 'refresh' && only === 'apply' ? only : (guessed ?? only));
}

/** Older versions name no instance in such an error, but an apply shows which changes it left unfinished. */
function suspectsOf(errors: readonly LoggedError[], phase: Phase, unfinished: ReadonlySet<string>): string[] {
  const named = addressesOf(errors);
  return named.length === 0 && phase === 'apply' ? [...unfinished] : named;
}

/** Protocols 5 and 6 name their calls of configuring and validating differently. */
const sameCall = (a: string, b: string): boolean =>
  a === b || (phaseOfCall(a) === phaseOfCall(b) && /^(Configure|Validate|Prepare)/.test(a));

/** A type need not start with its provider's name, so the name decides only where some type does. */
function callsOf(provider: string, all: readonly LoggedError[]): LoggedError[] {
  const prefix = `${provider.replace(/-(beta|alpha)$/, '')}_`;
  const isNameUsed = all.some(({ type }) => type?.startsWith(prefix));
  return all.filter(({ type, address }) =>
    type ? !isNameUsed || type.startsWith(prefix) : !address || address.includes(`/${provider}"]`),
  );
}

/** OpenTofu leaves the stack out, and so do many excerpts. */
function unseenCrashes({ interrupted, unfinished }: LogFacts, commands: NextCommands): Problem[] {
  const named = interrupted.filter(({ call }) => call);
  const byPhase = groupBy(
    named.length > 0 ? named : interrupted,
    ({ call }): Phase => phaseOfCall(call) ?? (unfinished.size > 0 ? 'apply' : 'unknown'),
  );
  return [...byPhase].map(([phase, errors]) => ({
    phase,
    summary: 'A provider stopped during these calls, and the log does not show which one was the cause',
    addresses: suspectsOf(errors, phase, unfinished),
    next: nextStep(byPhase.size === 1 ? phase : 'unknown', commands),
  }));
}

function errorProblem(error: LoggedError, hint: Phase | undefined, commands: NextCommands): Problem {
  const kind = classify(error);
  // A read that fails in an unfinished change is part of the apply.
  const isHinted = kind.phase === 'unknown' || (kind.phase === 'refresh' && hint === 'apply');
  const phase = (isHinted && hint) || kind.phase;
  const next = (phase === 'lock' ? lockStep(error) : kind.next) ?? nextStep(phase, commands);
  return { phase, summary: kind.summary, addresses: addressesOf([error]), next };
}

const replacementProblem = ({ address, attributes }: Replacement, commands: NextCommands): Problem => ({
  phase: 'plan',
  summary: `The plan has a replacement${attributes.length > 0 ? `, forced by ${listOf(attributes)}` : ''}`,
  addresses: [address],
  attributes,
  next: `Do not apply it unless you meant it. If a bump brought it, add --from SOURCE@OLD_VERSION to see what the bump changes: \`${commands.plan}\``,
});
