import type { Depth } from '../diagnose/depth';
import { type Examination, type ExaminationContext, isPatchable, type ProviderInUse } from '../diagnose/diagnose';
import type { ReplayCoverage } from '../diagnose/report';
import { type TracedFinding, withoutPatch } from '../diagnose/traced-finding';
import { MOVED_BLOCK, typeAfterMoves } from '../evidence/configuration/moves';
import { type ExactChoice, parseChoice } from '../evidence/provider-versions';
import { canCutNetwork } from '../provider/sandbox';
import type { Instance } from '../state/model';
import { groupBy } from '../support/collections';
import { DoctorError } from '../support/errors';
import { isSameProvider } from '../terraform/provider-address';
import { type Replayed, withChanges, withFailure } from './findings';
import type { Outcome } from './outcome';
import { type SessionOptions, Sessions } from './sessions';
import { patchVia } from './via';

export interface ReplayOptions extends SessionOptions {
  /** `SOURCE@VERSION` each: releases whose upgraders may repair what fails, oldest first. */
  readonly via?: readonly string[];
  /** Put all that a failing provider said into its finding. It may quote secrets. */
  readonly showProviderOutput?: boolean;
}

type BySubject = Map<TracedFinding['subject'], TracedFinding[]>;

const lacksType = (outcome: Outcome): boolean => outcome.status === 'failed' && outcome.failure.kind === 'removed-type';

/** Adds the real providers' verdicts to the rules'. */
export class Replayer implements Depth {
  readonly kind = 'replay';
  private readonly via: readonly ExactChoice[];
  private readonly sessions: Sessions;

  constructor(private readonly options: ReplayOptions) {
    this.via = (options.via ?? []).map(parseChoice);
    this.sessions = new Sessions(options);
  }

  /** A provider that cannot be had becomes an error of the examination, and hides nothing else. */
  async deepen(
    examination: Examination,
    context: ExaminationContext,
    isWanted: (inUse: ProviderInUse) => boolean,
  ): Promise<Examination> {
    const bySubject: BySubject = groupBy(examination.findings, ({ subject }) => subject);
    const errors: string[] = [];
    const replayOne = async (inUse: ProviderInUse): Promise<ProviderInUse> => {
      const instances = examination.state.resources
        .filter(({ mode, provider }) => mode === 'managed' && provider && isSameProvider(provider, inUse.provider))
        .flatMap((resource) => resource.instances);
      if (instances.length === 0 || !isWanted(inUse)) return inUse;
      try {
        const replay = await this.replayProvider(inUse, instances, bySubject, context);
        return { ...inUse, coverage: { ...inUse.coverage, replay } };
      } catch (error) {
        if (!(error instanceof DoctorError)) throw error;
        errors.push(error.message);
        return inUse;
      }
    };
    const providers = await Promise.all(examination.providers.map(replayOne));
    const error = errors.sort().join('\n') || undefined;
    const findings = [...bySubject.values()].flat();
    return {
      ...examination,
      providers,
      findings: isPatchable(examination.state) ? findings : findings.map(withoutPatch),
      error,
    };
  }

  close(): void {
    this.sessions.close();
  }

  private async replayProvider(
    { provider, judged, coverage }: ProviderInUse,
    instances: readonly Instance[],
    bySubject: BySubject,
    context: ExaminationContext,
  ): Promise<ReplayCoverage> {
    const { files, root } = context;
    if (!judged) {
      const next = `Run \`terraform init\` in ${root}, or pass --provider ${coverage.provider}@VERSION.`;
      throw new DoctorError(`cannot replay ${coverage.provider}: no lock file gives its version. ${next}`);
    }
    const version = judged.version.text;
    const session = await this.sessions.open(provider, version, context);
    const { name } = session.provider.settings;
    const outcomes = await session.replayInstances(instances, (done, total) =>
      this.options.onProgress?.(`Replaying ${name}: ${done} of ${total}`),
    );
    const viaHere = outcomes.some(({ status }) => status === 'failed')
      ? this.via.filter((via) => via.names(provider))
      : [];
    const steppingReleases = await Promise.all(
      viaHere.map((via) => this.sessions.open(provider, via.version.text, context)),
    );

    const ranges = [{ introduced: version, last: version }];
    const replayed: Replayed = {
      provider,
      name,
      ranges,
      showOutput: this.options.showProviderOutput ?? false,
    };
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
    return {
      replayed: instances.length - notReplayed.length - inferred,
      inferred,
      notReplayed,
      networkCut: canCutNetwork(),
    };
  }
}
