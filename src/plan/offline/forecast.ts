// The forecast of one state: plan at the new versions, plan at the old ones if that shows anything, and compare.
import type { Examination, ExaminationContext } from '../../diagnose/diagnose';
import type { NotPlanned } from '../../diagnose/report';
import type { Installer, InstallOptions } from '../../provider/install/installer';
import type { Releases } from '../../provider/install/releases';
import { isUnit } from '../../roots/terragrunt/unit';
import { listOf } from '../../support/words';
import { displayName, type Provider } from '../../terraform/provider-address';
import type { Difference } from '../compare';
import { Overlay } from '../copy/overlay';
import { makePrivate, type PrivateCopy, showRoot } from '../copy/private-copy';
import { type VariableOptions, variableNameOf } from '../copy/variables';
import { cliFor } from './choose-cli';
import { differenceOf } from './difference';
import { notPlannedOf } from './not-planned';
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

export interface Forecast extends Pick<Examination, 'error' | 'notices' | 'replacedOrDestroyed'> {
  readonly difference?: Difference;
  readonly plannedCount: number;
  readonly notPlanned: readonly NotPlanned[];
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

    const bumped = versions.filter(({ before, after }) => before && before !== after).map(({ provider }) => provider);
    const after = await planAt('after');
    const { difference, error } = await differenceOf(after, bumped, () => planAt('before'));
    const given = (tools.options.var ?? []).map(variableNameOf);
    const mocked = (copy.mocked ?? []).filter((name) => !given.includes(name));
    const lost = after.changes.filter(({ action, doubt }) => !doubt && (action === 'replace' || action === 'destroy'));
    const guessed = versions
      .filter(({ isGuess }) => isGuess)
      .map(({ provider, after }) => `${displayName(provider)} ${after}`);
    const notices = [
      bumped.length === 0 && NOTHING_BUMPED,
      guessed.length > 0 &&
        `No lock file gives a version, so the forecast used the newest that fits: ${listOf(guessed)}.`,
      isUnit(context.root) && RUN_CMD,
    ];
    return {
      difference,
      error,
      plannedCount: after.planned.size,
      notPlanned: notPlannedOf({ state, outcome: after, imported: copy.imported, mocked, ...difference }),
      replacedOrDestroyed: new Map(lost.map(({ address, forcing }) => [address, forcing])),
      notices: notices.filter((notice) => notice !== false),
    };
  } finally {
    overlay.remove();
  }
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
