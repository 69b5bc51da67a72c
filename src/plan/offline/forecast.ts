// The forecast of one state: plan at the new versions, plan at the old ones if that shows anything, and compare.
import type { Examination, ExaminationContext } from '../../diagnose/diagnose';
import type { NotPlanned } from '../../diagnose/report';
import type { Installer, InstallOptions } from '../../provider/install/installer';
import type { Releases } from '../../provider/install/releases';
import { isUnit } from '../../roots/terragrunt/unit';
import { count, listOf } from '../../support/words';
import { variableNameOf } from '../../terraform/assignment';
import { displayName, isSameProvider, type Provider } from '../../terraform/provider-address';
import type { Difference } from '../compare';
import { Overlay } from '../copy/overlay';
import { makePrivate, type PrivateCopy, showRoot } from '../copy/private-copy';
import type { VariableOptions } from '../copy/variables';
import type { Excuse } from '../outcome';
import { cliFor } from './choose-cli';
import { type Baseline, differenceOf } from './difference';
import { notPlannedOf, whyNoPlan } from './not-planned';
import { type OfflineOutcome, planOffline } from './offline-plan';
import type { Lease, Pools } from './pools';
import { type Versions, versionsOf } from './versions';

const NOTHING_BUMPED =
  'Where no version changes, the forecast has nothing to compare. Name the new version with --provider, or the old one with --from.';
const RUN_CMD =
  'Terragrunt evaluated each unit with your credentials, and ran any `run_cmd` in it. The plan itself ran without them.';

export interface Tools {
  readonly releases: Releases;
  readonly installer: Installer;
  readonly pools: Pools;
  readonly options: InstallOptions & VariableOptions;
}

export interface Forecast extends Pick<Examination, 'error' | 'gaps' | 'notices' | 'replacedOrDestroyed'> {
  readonly difference?: Difference;
  readonly plannedCount: number;
  readonly notPlanned: readonly NotPlanned[];
  /** Set if there was no plan at all. */
  readonly noPlan?: Excuse;
}

export async function forecast(examination: Examination, context: ExaminationContext, tools: Tools): Promise<Forecast> {
  const { state } = examination;
  const { env, binary, onProgress } = tools.options;
  const cli = cliFor(context, binary, env);
  const overlay = new Overlay();
  try {
    onProgress?.(`Copying ${context.root}`);
    const root = isUnit(context.root)
      ? await (await import('../copy/unit')).showUnit(overlay, context.root, cli, { env, binary })
      : showRoot(overlay, context.root);
    const copy = await makePrivate(overlay, root, {
      state,
      workspace: context.store?.workspace,
      cli,
      env,
      given: tools.options,
    });
    const versions = await versionsOf(copy.modules, examination, context, tools.releases);
    const planAt = (side: 'before' | 'after'): Promise<OfflineOutcome> =>
      withLeases(versions, side, copy, context, tools, (leases) => {
        const status = `Planning ${context.root} at the ${side === 'after' ? 'new' : 'old'} versions`;
        onProgress?.(status);
        return planOffline({
          copy,
          state,
          leases,
          cli: cli.path,
          env,
          onProgress: (done) => onProgress?.(`${status}: ${done} of ${state.instanceCount}`),
        });
      });

    const baseline = baselineOf(versions, examination, context);
    const after = await planAt('after');
    const { difference, unexplained, uncomparedCount, error } = await differenceOf(after, baseline, () =>
      planAt('before'),
    );
    const given = (tools.options.var ?? []).map(variableNameOf);
    const mocked = (copy.mocked ?? []).filter((name) => !given.includes(name));
    const lost = after.changes.filter(({ action, doubt }) => !doubt && (action === 'replace' || action === 'destroy'));
    const guessed = versions
      .filter(({ isGuess }) => isGuess)
      .map(({ provider, after }) => `${displayName(provider)} ${after}`);
    const notices = [
      state.instanceCount > 0 && baseline.bumped.length + baseline.unknown.length === 0 && NOTHING_BUMPED,
      guessed.length > 0 &&
        `No lock file gives a version, so the forecast used the newest that fits: ${listOf(guessed)}.`,
      isUnit(context.root) && RUN_CMD,
    ];
    const leftovers = { state, outcome: after, imported: copy.imported, mocked, unexplained, ...difference };
    const uncompared = `${count(uncomparedCount, 'planned change')} could not be compared with an old version (--from)`;
    return {
      difference,
      error,
      plannedCount: after.planned.size,
      notPlanned: notPlannedOf(leftovers),
      noPlan: whyNoPlan(leftovers),
      gaps: uncomparedCount > 0 ? [uncompared] : [],
      replacedOrDestroyed: new Map(lost.map(({ address, forcing }) => [address, forcing])),
      notices: notices.filter((notice) => notice !== false),
    };
  } finally {
    overlay.remove();
  }
}

function baselineOf(versions: readonly Versions[], { providers }: Examination, context: ExaminationContext): Baseline {
  const isStored = (wanted: Provider): boolean =>
    providers.some(({ provider, coverage }) => coverage.instances > 0 && isSameProvider(provider, wanted));
  return {
    bumped: versions.filter(({ before, after }) => before && before !== after).map(({ provider }) => provider),
    unknown: versions
      .filter(({ provider, before, isGuess }) => !before && !isGuess && isStored(provider))
      .map(({ provider }) => provider),
    isStated: Boolean(context.beforeBump || context.oldChoices?.length),
  };
}

async function withLeases<T>(
  versions: readonly Versions[],
  side: 'before' | 'after',
  copy: PrivateCopy,
  context: ExaminationContext,
  { installer, pools }: Tools,
  work: (leases: Map<Provider, Lease>) => Promise<T>,
): Promise<T> {
  const leases = new Map<Provider, Lease>();
  const results = await Promise.allSettled(
    versions.map(async (version) => {
      const installed = await installer.install(version.provider, version[side] ?? version.after, context);
      leases.set(version.provider, await pools.lease(installed, copy.folder));
    }),
  );
  try {
    const failed = results.find((result) => result.status === 'rejected');
    if (failed) throw failed.reason;
    return await work(leases);
  } finally {
    for (const lease of leases.values()) lease.release();
  }
}
