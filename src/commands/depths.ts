import type { Depth } from '../diagnose/depth';
import type { ReplayOptions } from '../replay/replayer';
import type { Environment } from '../support/environment';

export interface DepthOptions extends Omit<ReplayOptions, 'env'> {
  /** Also run each instance through the real provider. */
  readonly replay?: boolean;
}

/** The depths that were asked for, in the order in which they run. Each is loaded only then. */
export async function openDepths(options: DepthOptions, env: Environment): Promise<Depth[]> {
  if (!options.replay && !options.via?.length) return [];
  const { Replayer } = await import('../replay/replayer');
  return [new Replayer({ ...options, env })];
}
