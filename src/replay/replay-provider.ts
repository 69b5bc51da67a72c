// Replays one provider's instances of one state, and turns the outcomes into findings.
import type { ExaminationContext } from '../diagnose/diagnose';
import type { ReplayCoverage } from '../diagnose/report';
import { fixOf, type TracedFinding } from '../diagnose/traced-finding';
import { MOVED_BLOCK, typeAfterMoves } from '../evidence/configuration/moves';
import { type ExactChoice, oldVersion } from '../evidence/provider-versions';
import { canCutNetwork } from '../provider/sandbox';
import type { Instance } from '../state/model';
import type { Provider } from '../terraform/provider-address';
import { NEEDS_CLIENT } from './attempt';
import { type Replayed, withChanges, withFailure } from './findings';
import { identityReader } from './identity';
import type { Outcome } from './outcome';
import { mustWaitForBump } from './patch-timing';
import type { Session } from './session';
import type { Sessions } from './sessions';
import { patchVia } from './via';

export type BySubject = Map<TracedFinding['subject'], TracedFinding[]>;

export interface ProviderReplay {
  readonly provider: Provider;
  readonly version: string;
  readonly instances: readonly Instance[];
  /** The rules' findings, which replay confirms and adds to. */
  readonly bySubject: BySubject;
  readonly context: ExaminationContext;
  readonly sessions: Sessions;
  readonly via: readonly ExactChoice[];
  readonly showOutput: boolean;
  readonly onProgress?: (status: string) => void;
}

const lacksType = (outcome: Outcome): boolean => outcome.status === 'failed' && outcome.failure.kind === 'removed-type';

export async function replayProvider(replay: ProviderReplay): Promise<ReplayCoverage> {
  const { provider, version, instances, bySubject, context, sessions, showOutput } = replay;
  const session = await sessions.open(provider, version, context);
  const outcomes = await outcomesOf(replay, session);
  const via = outcomes.some(({ status }) => status === 'failed') ? replay.via : [];
  const steppingReleases = await Promise.all(via.map((step) => sessions.open(provider, step.version.text, context)));

  const ranges = [{ introduced: version, last: version }];
  const replayed: Replayed = { provider, name: session.provider.settings.name, ranges, showOutput };
  const { files } = context;
  const moves = outcomes.some(lacksType) && files.mayMention(MOVED_BLOCK) ? (await files.load()).moves : [];
  const notReplayed: ReplayCoverage['notReplayed'][number][] = [];
  let inferred = 0;
  for (const [index, outcome] of outcomes.entries()) {
    const instance = instances[index] as Instance;
    const expected = bySubject.get(instance) ?? [];
    if (outcome.status === 'unchecked') {
      notReplayed.push({ address: instance.address, reason: outcome.reason });
    } else if (lacksType(outcome) && typeAfterMoves(instance.resource, moves) !== instance.resource.type) {
      notReplayed.push({ address: instance.address, reason: 'a `moved` block gives them another type' });
    } else if (outcome.status === 'failed') {
      if (outcome.isInferred) inferred++;
      const patch = await patchVia(instance, steppingReleases, session);
      bySubject.set(instance, withFailure(expected, { ...outcome, instance, patch }, replayed));
    } else if (outcome.changed) {
      bySubject.set(instance, withChanges(expected, instance, outcome.changed, replayed));
    }
  }
  await timePatches(replay);
  const count = instances.length - notReplayed.length - inferred;
  return { replayed: count, inferred, notReplayed, networkCut: canCutNetwork() };
}

async function outcomesOf(replay: ProviderReplay, session: Session): Promise<Outcome[]> {
  const { provider, instances, context, sessions, onProgress } = replay;
  const settings = {
    readsIdentity: identityReader(provider, context.evidence.terraformVersion),
    onProgress: (done: number, total: number) =>
      onProgress?.(`Replaying ${session.provider.settings.name}: ${done} of ${total}`),
  };
  const outcomes = await session.replayInstances(instances, settings);
  const needClient = [...outcomes.entries()].flatMap(([index, outcome]) =>
    outcome.status === 'unchecked' && outcome.reason.startsWith(NEEDS_CLIENT) ? index : [],
  );
  const client = needClient.length > 0 ? await sessions.madeUpClient(provider, session) : undefined;
  const again = needClient.map((index) => instances[index] as Instance);
  for (const [at, outcome] of ((await client?.replayInstances(again, settings)) ?? []).entries())
    outcomes[needClient[at] as number] = outcome;
  return outcomes;
}

/**
 * Marks the patches that the old version would undo. If that version is not on the machine, the rule's timing is kept.
 */
async function timePatches({
  provider,
  version,
  instances,
  bySubject,
  context,
  sessions,
}: ProviderReplay): Promise<void> {
  const isOpen = ({ patch, rule }: TracedFinding): boolean =>
    patch !== undefined && patch.when !== 'after' && rule.kind !== 'core';
  const patched = instances.filter((instance) => bySubject.get(instance)?.some(isOpen));
  const old = oldVersion(provider, context)?.text;
  if (patched.length === 0 || !old || old === version) return;
  const session = await sessions.openIfAtHand(provider, old, context);
  if (!session) return;
  const { isRefreshPure = false } = (await import('../provider/made-up')).madeUpFor(provider);
  for (const instance of patched) {
    const findings = bySubject.get(instance) as TracedFinding[];
    for (const [index, traced] of findings.entries()) {
      if (!traced.patch || !isOpen(traced)) continue;
      if (!(await mustWaitForBump(instance, traced.patch, session, isRefreshPure))) continue;
      const patch = { ...traced.patch, when: 'after' as const };
      findings[index] = { ...traced, patch, finding: { ...traced.finding, fix: fixOf(patch) } };
    }
  }
}
