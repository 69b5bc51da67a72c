import { dirname } from 'node:path';
import { Catalogue } from '../checkers/catalogue';
import { diagnose, type Examination, type ExaminationContext, type ProviderInUse } from '../diagnose/diagnose';
import type { Report, TargetReport } from '../diagnose/report';
import { readLockFile } from '../evidence/lock-file';
import { type ProviderChoice, parseChoice } from '../evidence/provider-versions';
import { loadPolicy, type Policy } from '../policy/policy';
import type { Replayer } from '../replay/replayer';
import { gatherEvidence, readSharedEvidence, type SharedEvidence } from '../roots/evidence';
import { Repositories } from '../roots/repository';
import { isDirectory, type Root } from '../roots/roots';
import { type AccessOptions, openRoot } from '../roots/stores';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import type { Store } from '../store/store';
import { unique } from '../support/collections';
import { mapLimited } from '../support/concurrency';
import { DoctorError, orElse } from '../support/errors';
import type { Provider } from '../terraform/provider-address';
import type { CheckOptions } from './options';
import { type Selection, selectRoots } from './selection';
import { failedTarget, type Target } from './target-report';

/** A root that was never applied still has a lock file and a configuration to judge. */
const NO_STATE = Buffer.from('{"version":4}');

interface Parts {
  readonly repositories: Repositories;
  readonly policy: Policy;
  readonly catalogue: Catalogue;
  readonly selection: Selection;
  readonly replayer: Replayer | undefined;
}

/** What the targets of one command share. */
export class Run {
  readonly notices: string[] = [];
  readonly repositories: Repositories;
  readonly policy: Policy;
  readonly catalogue: Catalogue;
  private readonly choices: ProviderChoice[];
  private readonly unmetChoices: Set<ProviderChoice>;
  private readonly shared: SharedEvidence;
  private readonly closers: (() => void)[] = [];

  private constructor(
    readonly options: CheckOptions & AccessOptions,
    private readonly parts: Parts,
  ) {
    ({ repositories: this.repositories, policy: this.policy, catalogue: this.catalogue } = parts);
    this.choices = (options.providers ?? []).map(parseChoice);
    this.unmetChoices = new Set([...this.choices, ...(parts.replayer?.via ?? [])]);
    this.shared = readSharedEvidence(options);
  }

  static async start(given: CheckOptions): Promise<Run> {
    const options = { ...given, env: given.env ?? process.env };
    const repositories = new Repositories();
    const [first = '.'] = options.targets ?? [];
    const starts = unique(['.', options.root ?? (isDirectory(first) ? first : dirname(first))]);
    const policy = await loadPolicy(options, starts, repositories);
    const catalogue = await Catalogue.open([...(policy.config?.rules ?? []), ...(options.rules ?? [])]);
    const selection = await selectRoots(options, policy.config, repositories, options.env);
    const replayer =
      options.replay || options.via?.length ? new (await import('../replay/replayer')).Replayer(options) : undefined;
    return new Run(options, { repositories, policy, catalogue, selection, replayer });
  }

  /** Calls `work` for every state. One that fails becomes a report with an error, and the rest go on. */
  async forEachTarget<T>(
    work: (target: Target) => Promise<T>,
    limit = this.options.concurrency ?? 8,
  ): Promise<(T | TargetReport)[]> {
    const { places } = this.parts.selection;
    let done = 0;
    const results = await mapLimited(places, limit, async (place) => {
      const outcomes = await this.inPlace(place, work);
      if (places.length > 1) this.options.onProgress?.(`${++done} of ${places.length} roots`);
      return outcomes;
    });
    return results.flat() as (T | TargetReport)[];
  }

  private async inPlace<T>(place: Root, work: (target: Target) => Promise<T>): Promise<(T | TargetReport)[]> {
    const failed = (store?: Store) => (error: unknown) => {
      if (!(error instanceof DoctorError)) throw error;
      return failedTarget({ run: this, place, store }, error.message);
    };
    const opened = await openRoot(place, this.options).catch(failed());
    if (!('stores' in opened)) return [opened];
    this.atClose(opened.close);
    const outcomes: (T | TargetReport)[] = [];
    for (const store of opened.stores) outcomes.push(await work({ run: this, place, store }).catch(failed(store)));
    return outcomes;
  }

  parse(bytes: Buffer | undefined, { source }: Store): State {
    this.options.onRead?.(bytes?.length ?? 0);
    return parseState(bytes ?? NO_STATE, source);
  }

  contextFor({ place, store }: Target): ExaminationContext {
    const { catalogue, choices } = this;
    return { catalogue, choices, ...gatherEvidence(place.root, this.shared, store.file, place.files) };
  }

  /** By default, replay takes the providers that the user named, or else all. */
  async examine(
    state: State,
    context: ExaminationContext,
    root: string,
    isReplayed = ({ judged }: ProviderInUse): boolean => this.choices.length === 0 || judged?.from === 'option',
  ): Promise<Examination> {
    const examination = await diagnose(state, context);
    this.meet(examination.providers);
    return this.parts.replayer?.replay(examination, context, root, isReplayed) ?? examination;
  }

  private meet(named: readonly { readonly provider: Provider }[]): void {
    for (const choice of this.unmetChoices) {
      if (named.some(({ provider }) => choice.names(provider))) this.unmetChoices.delete(choice);
    }
  }

  report(targets: readonly TargetReport[]): Report {
    const { shard } = this.options;
    for (const { root } of this.parts.selection.passedOver) {
      if (this.unmetChoices.size > 0) this.meet(orElse([], () => readLockFile(root) ?? []));
    }
    // A target that could not be read may be the one that names the provider.
    const unmet = targets.some(({ error }) => error) ? [] : [...this.unmetChoices];
    const errors = unmet.map(
      ({ text }) => `no state, plan, configuration or lock file here names the provider in ${text}.`,
    );
    const notices = [...this.notices, ...(errors.length > 0 ? [] : this.policyNotices(targets))];
    return {
      reportVersion: 1,
      targets,
      ...(errors.length > 0 && { errors }),
      ...(notices.length > 0 && { notices }),
      ...(shard && { shard }),
    };
  }

  private policyNotices(targets: readonly TargetReport[]): string[] {
    const { config, baseline } = this.policy;
    const { selection, replayer } = this.parts;
    const hasReplayed = replayer !== undefined;
    const isComplete = selection.passedOver.length === 0 && !targets.some(({ error }) => error);
    const scope = {
      roots: selection.places.map(({ root }) => root),
      tops: isComplete ? selection.tops : [],
      hasReplayed,
    };
    return [...(config?.ignores.staleNotices(scope) ?? []), ...(baseline?.conclude(targets, hasReplayed) ?? [])];
  }

  atClose(close: (() => void) | undefined): void {
    if (close) this.closers.push(close);
  }

  close(): void {
    this.parts.replayer?.close();
    for (const close of this.closers.splice(0)) close();
  }
}
