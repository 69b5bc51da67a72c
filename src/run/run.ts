import { Catalogue } from '../checkers/catalogue';
import { diagnose, type Examination, type Setting } from '../diagnose/diagnose';
import type { Replayer } from '../diagnose/replay';
import type { Report, TargetReport } from '../diagnose/report';
import { type ProviderChoice, parseChoice } from '../evidence/provider-versions';
import type { State } from '../state/model';
import type { Store } from '../store/store';
import { mapLimited } from '../support/concurrency';
import { DoctorError } from '../support/errors';
import { gatherEvidence, readSharedEvidence, type SharedEvidence } from '../targets/evidence';
import { findPlaces, type Place } from '../targets/places';
import { Repositories } from '../targets/repository';
import { type AccessOptions, openPlace } from '../targets/stores';
import type { CheckOptions } from './options';
import { failedTarget, type Target } from './target-report';

/** What the targets of one command share. */
export class Run {
  readonly repositories = new Repositories();
  readonly notices: string[] = [];
  private readonly choices: ProviderChoice[];
  private readonly unmetChoices: Set<ProviderChoice>;
  private readonly shared: SharedEvidence;
  private readonly access: AccessOptions;
  private readonly closers: (() => void)[] = [];

  private constructor(
    readonly options: CheckOptions,
    readonly catalogue: Catalogue,
    private readonly replayer: Replayer | undefined,
  ) {
    this.choices = (options.providers ?? []).map(parseChoice);
    this.unmetChoices = new Set([...this.choices, ...(replayer?.via ?? [])]);
    this.shared = readSharedEvidence(options);
    this.access = { ...options, env: options.env ?? process.env };
  }

  static async start(options: CheckOptions): Promise<Run> {
    const replayer =
      options.replay || options.via?.length
        ? new (await import('../diagnose/replay')).Replayer({ ...options, env: options.env ?? process.env })
        : undefined;
    return new Run(options, await Catalogue.open(options.rules), replayer);
  }

  /** Calls `work` for every state. One that fails becomes a report with an error, and the rest go on. */
  async forEachTarget<T>(
    work: (target: Target) => Promise<T>,
    limit = this.options.concurrency ?? 8,
  ): Promise<(T | TargetReport)[]> {
    const places = await findPlaces(this.options);
    let done = 0;
    const results = await mapLimited(places, limit, async (place) => {
      const outcomes = await this.inPlace(place, work);
      if (places.length > 1) this.options.onProgress?.(`${++done} of ${places.length} roots`);
      return outcomes;
    });
    return results.flat() as (T | TargetReport)[];
  }

  private async inPlace<T>(place: Place, work: (target: Target) => Promise<T>): Promise<(T | TargetReport)[]> {
    const failed = (store?: Store) => (error: unknown) => {
      if (!(error instanceof DoctorError)) throw error;
      return failedTarget({ run: this, place, store }, error.message);
    };
    const opened = await openPlace(place, this.access).catch(failed());
    if (!('stores' in opened)) return [opened];
    if (opened.close) this.closers.push(opened.close);
    const outcomes: (T | TargetReport)[] = [];
    for (const store of opened.stores) outcomes.push(await work({ run: this, place, store }).catch(failed(store)));
    return outcomes;
  }

  settingFor({ place, store }: Target): Setting {
    const { catalogue, choices } = this;
    return { catalogue, choices, ...gatherEvidence(place.root, this.shared, store.file, place.files) };
  }

  async examine(state: State, setting: Setting, { place }: Target): Promise<Examination> {
    const examination = await diagnose(state, setting);
    for (const choice of this.unmetChoices) {
      if (examination.providers.some(({ provider }) => choice.names(provider))) this.unmetChoices.delete(choice);
    }
    return this.replayer?.replay(examination, setting, place.root) ?? examination;
  }

  report(targets: readonly TargetReport[]): Report {
    // A target that could not be read may be the one that names the provider.
    const unmet = targets.some(({ error }) => error) ? [] : [...this.unmetChoices];
    const errors = unmet.map(
      ({ text }) => `no state, plan, configuration or lock file here names the provider in ${text}.`,
    );
    return {
      reportVersion: 1,
      targets,
      ...(errors.length > 0 && { errors }),
      ...(this.notices.length > 0 && { notices: this.notices }),
    };
  }

  close(): void {
    this.replayer?.close();
    for (const close of this.closers.splice(0)) close();
  }
}
