import type { Depth } from '../diagnose/depth';
import type { ForecastOptions } from '../plan/forecaster';
import type { ReplayOptions } from '../replay/replayer';
import type { Environment } from '../support/environment';

export interface DepthOptions extends Omit<ReplayOptions & ForecastOptions, 'env'> {
  /** Also run each instance through the real provider. */
  readonly replay?: boolean;
  /** Replay, then plan offline at the old and the new versions, and report the difference. */
  readonly forecast?: boolean;
  /** Try other releases until the nearest clear one is found. It implies `replay`. */
  readonly findRelease?: boolean;
}

export const runsProviders = ({ replay, forecast, findRelease, via }: DepthOptions): boolean =>
  Boolean(replay || forecast || findRelease || via?.length);

/** The depths that were asked for, in the order in which they run. Each is loaded only then. */
export async function openDepths(options: DepthOptions, env: Environment): Promise<Depth[]> {
  if (!runsProviders(options)) return [];
  const { Replayer } = await import('../replay/replayer');
  const replayer = new Replayer({ ...options, env });
  if (!options.forecast) return [replayer];
  const { Forecaster } = await import('../plan/forecaster');
  const forecaster = new Forecaster({ ...options, env });
  return [forecaster.beside(replayer), forecaster];
}
