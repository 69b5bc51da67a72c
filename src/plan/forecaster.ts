import type { Depth } from '../diagnose/depth';
import type { Examination, ExaminationContext, ProviderInUse } from '../diagnose/diagnose';
import { Installer, type InstallOptions } from '../provider/install/installer';
import { Releases } from '../provider/install/releases';
import { isUnit } from '../roots/terragrunt/unit';
import type { State } from '../state/model';
import { DoctorError } from '../support/errors';
import type { VariableOptions } from './copy/variables';
import { withPlanFindings } from './findings';
import { EXCUSES } from './offline/excuses';
import { type Forecast, forecast, type Tools } from './offline/forecast';
import { wholeRoot } from './offline/not-planned';
import { Pools } from './offline/pools';

export interface ForecastOptions extends InstallOptions, VariableOptions {
  /** How long a provider may take over one call, in seconds. Default 30. */
  readonly replayTimeout?: number;
  readonly showProviderOutput?: boolean;
}

type IsWanted = (inUse: ProviderInUse) => boolean;

/** Adds what the first plan after the bump will show. */
export class Forecaster implements Depth {
  readonly kind = 'plan';
  private readonly tools: Tools;
  private readonly begun = new WeakMap<State, Promise<Forecast | undefined>>();

  constructor(private readonly options: ForecastOptions) {
    const installer = new Installer(options);
    this.tools = {
      installer,
      releases: new Releases(options),
      pools: new Pools(installer.cache, options.replayTimeout ?? 30),
      options,
    };
  }

  /** Wraps a depth so that the forecast runs at the same time. Both spend most of their time starting providers. */
  beside(depth: Depth): Depth {
    return {
      kind: depth.kind,
      close: () => depth.close(),
      deepen: (examination, context, isWanted) => {
        // The base revision is examined by that depth alone.
        if (context.files === context.beforeBump?.files) return depth.deepen(examination, context, isWanted);
        const running = this.run(examination, context, isWanted);
        // `deepen` awaits it, and deals with its failure.
        running.catch(() => {});
        this.begun.set(examination.state, running);
        return depth.deepen(examination, context, isWanted);
      },
    };
  }

  async deepen(examination: Examination, context: ExaminationContext, isWanted: IsWanted): Promise<Examination> {
    const running = this.begun.get(examination.state) ?? this.run(examination, context, isWanted);
    this.begun.delete(examination.state);
    try {
      const result = await running;
      if (!result) return examination;
      const { difference, plannedCount, notPlanned, noPlan, gaps = [], notices = [], replacedOrDestroyed } = result;
      // Where nothing is stored, as in a new root or a shared module, a bump has nothing to harm. That is only a gap.
      const missed = examination.state.instanceCount > 0 ? noPlan : undefined;
      return {
        ...withError(examination, result.error),
        ...(difference && { findings: withPlanFindings(examination, difference, this.options.showProviderOutput) }),
        planned: { instances: plannedCount, by: 'forecast' },
        notPlanned,
        noForecast: missed && `the forecast could not plan anything: ${missed.reason}. ${missed.remedy}`,
        gaps: [...(examination.gaps ?? []), ...gaps],
        replacedOrDestroyed,
        notices: [...(examination.notices ?? []), ...notices],
      };
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      return withError(examination, error.message);
    }
  }

  close(): void {
    this.tools.pools.close();
  }

  private async run(
    examination: Examination,
    context: ExaminationContext,
    isWanted: IsWanted,
  ): Promise<Forecast | undefined> {
    const { providers } = examination;
    if (providers.length > 0 && !providers.some(isWanted)) return undefined;
    if (!context.files.exist && !isUnit(context.root))
      return { plannedCount: 0, notPlanned: [wholeRoot(EXCUSES.noConfiguration)], noPlan: EXCUSES.noConfiguration };
    return forecast(examination, context, this.tools);
  }
}

/** If a provider cannot be installed, replay has already reported that. */
const withError = (examination: Examination, error: string | undefined): Examination =>
  !error || examination.error?.includes(error)
    ? examination
    : { ...examination, error: [examination.error, error].filter(Boolean).join('\n') };
