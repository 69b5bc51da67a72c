// One real plan, with each provider at a given version.
import type { Installed } from '../../provider/install/installer';
import type { State } from '../../state/model';
import { secretsIn } from '../../support/credentials';
import { giveUpIfStopping, stopSignal, uninterrupted } from '../../support/interruption';
import { count } from '../../support/words';
import type { Provider } from '../../terraform/provider-address';
import type { PlanOutcome } from '../outcome';
import type { Places } from '../places';
import { ProviderPool } from '../proxy/pool';
import { type Answers, startProxy } from '../proxy/proxy';
import { addressesOf } from '../proxy/reattach';
import { runPlan } from '../proxy/run-plan';
import { withCoverage } from './coverage';
import type { LivePlanOptions } from './options';
import { throwUnlessPlanned } from './refusals';
import type { PlanSite } from './site';
import { type Crash, Watcher } from './watcher';

export interface PlanSetting {
  readonly site: PlanSite;
  readonly state: State;
  readonly places: Places;
  readonly usedWords: ReadonlySet<string>;
  readonly options: Pick<LivePlanOptions, 'callTimeout' | 'maxRestarts' | 'onProgress' | 'shrink' | 'crashReport'>;
}

export interface LivePlan {
  readonly outcome: PlanOutcome;
  /** Their calls can be sent again until `stop`. */
  readonly crashes: readonly Crash[];
  readonly restarts: number;
  stop(): void;
}

export async function planOnce(
  { site, state, places, usedWords, options }: PlanSetting,
  builds: readonly Installed[],
  adjust: (answers: Answers) => Answers = (answers) => answers,
): Promise<LivePlan> {
  const { cli, args, cwd, env } = site;
  const pools = await openPools(builds, site, options);
  const stop = (): void => {
    for (const { pool } of pools) pool.stop();
  };
  try {
    const watcher = new Watcher(secretsIn(env));
    const proxy = await startProxy(
      pools.map(({ provider, pool }) => ({
        addresses: addressesOf(provider),
        pool,
        isUsed: (type) => usedWords.has(type),
        answers: adjust(watcher.answersFor(provider)),
      })),
    );
    const doing = `Planning with ${builds.map(({ name }) => name).join(', ')}`;
    options.onProgress?.(doing);
    const onProgress = (done: number) => options.onProgress?.(`${doing}: ${count(done, 'instance')} refreshed`);
    // Terraform may hold the state's lock, so Ctrl-C interrupts it and then waits for it.
    const run = await uninterrupted(() =>
      runPlan({ cli: cli.path, args, cwd, env: { ...env, ...proxy.env }, signal: stopSignal, onProgress }),
    ).finally(proxy.close);
    giveUpIfStopping();
    const { outcome, crashes } = watcher.outcome(run, state, places);
    throwUnlessPlanned(site, run, outcome, watcher.hasConfigured);
    const late = pools.flatMap(({ provider, pool }) =>
      pool.unattributed.map((crash) => watcher.unattributed(crash, provider)),
    );
    return {
      outcome: withCoverage({ ...outcome, failures: [...outcome.failures, ...late] }, run, state, args),
      crashes,
      restarts: pools.reduce((sum, { pool }) => sum + pool.restarts, 0),
      stop,
    };
  } catch (error) {
    stop();
    throw error;
  }
}

async function openPools(
  builds: readonly Installed[],
  { cwd, env }: PlanSite,
  { callTimeout: seconds = 300, maxRestarts: mostRestarts = 200 }: PlanSetting['options'],
): Promise<{ provider: Provider; pool: ProviderPool }[]> {
  const results = await Promise.allSettled(
    builds.map(async (build) => ({
      provider: build.provider,
      pool: await ProviderPool.open({ build, isolation: { kind: 'live', cwd, env }, seconds, mostRestarts }),
    })),
  );
  const pools = results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
  const failed = results.find((result) => result.status === 'rejected');
  if (!failed) return pools;
  for (const { pool } of pools) pool.stop();
  throw failed.reason;
}
