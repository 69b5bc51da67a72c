// Decides whether the old versions must be planned too, and what can be said without them.
import { DoctorError } from '../../support/errors';
import { isSameProvider, type Provider } from '../../terraform/provider-address';
import { compare, type Difference } from '../compare';
import type { Change, Failure, PlanOutcome } from '../outcome';

const NO_OLD_VERSION = 'There is no old version to compare with, so this may be a change of your own.';
const NOT_BUMPED = 'No version changes, so this is a change of your own.';
const COUNTS_AS_NEW = 'No old version was planned, so it counts as new. Name that version with --from.';
const UNASKED =
  'The configuration does not ask for another value. If you have bumped the provider, name the old version with --from.';

/** What is known of the versions before the bump. */
export interface Baseline {
  /** The providers whose old version is known, and differs from the new one. */
  readonly bumped: readonly Provider[];
  /** Those that have stored objects and a new version, but no known old one. */
  readonly unknown: readonly Provider[];
  /** The old versions come from `--from` or the base revision. A lock file alone may hold a bump already. */
  readonly isStated: boolean;
}

export interface Compared {
  readonly difference: Difference;
  /** The plan's errors that no old plan could explain or confirm. */
  readonly unexplained: readonly Failure[];
  /** How many firm changes are only notes, because it is not known whether a bump brought them. */
  readonly uncomparedCount: number;
  readonly error?: string;
}

/** An old version that cannot be installed is an error, but the new version's results are still reported. */
export async function differenceOf(
  after: PlanOutcome,
  baseline: Baseline,
  planBefore: () => Promise<PlanOutcome>,
): Promise<Compared> {
  const { bumped, unknown } = baseline;
  if (bumped.length === 0) return comparedWith(undefined, after, baseline);
  try {
    return comparedWith(isWorthComparing(after) ? await planBefore() : NOTHING, after, baseline);
  } catch (error) {
    if (!(error instanceof DoctorError)) throw error;
    return {
      ...comparedWith(undefined, after, { ...baseline, unknown: [...unknown, ...bumped] }),
      error: error.message,
    };
  }
}

const NOTHING: PlanOutcome = { changes: [], failures: [], planned: new Set() };

/** Updates of attributes that the state lacks are only notes, and are not worth a second plan. */
const isWorthComparing = ({ failures, changes }: PlanOutcome): boolean =>
  failures.length > 0 || changes.some(({ action, doubt }) => action !== 'create' && !(doubt && action === 'update'));

function comparedWith(before: PlanOutcome | undefined, after: PlanOutcome, baseline: Baseline): Compared {
  const { bumped, unknown, isStated } = baseline;
  const lacksOld = ({ provider }: Change | Failure): boolean =>
    provider ? unknown.some((one) => isSameProvider(one, provider)) : !before && unknown.length > 0;
  const isUncompared = (item: Change | Failure): boolean => !before || lacksOld(item);
  // A provider without an old version has its new one in both plans, so the old plan excuses nothing of it.
  const { changes, failures, failedBefore } = compare(
    before && {
      ...before,
      changes: before.changes.filter((change) => !lacksOld(change)),
      failures: before.failures.filter((failure) => !lacksOld(failure)),
    },
    after,
  );

  const judged = changes.map((change): Change => {
    if (change.doubt || !isUncompared(change)) return change;
    if (lacksOld(change)) {
      return change.action === 'update' ? { ...change, doubt: NO_OLD_VERSION } : { ...change, detail: COUNTS_AS_NEW };
    }
    if (isStated) return { ...change, doubt: NOT_BUMPED };
    const isUnasked = change.action === 'replace' && change.isUnasked;
    return isUnasked ? { ...change, detail: UNASKED } : { ...change, doubt: NO_OLD_VERSION };
  });
  // An invalid line or a crash blocks the plan, whatever brought it. Other errors may come from being offline.
  const isUnexplained = (failure: Failure): boolean => failure.kind === 'error' && isUncompared(failure);
  // Without a bump, the environment that has served so far still does.
  const isOldNeed = (failure: Failure): boolean => failure.kind === 'setting' && !before && !lacksOld(failure);
  // A change in another provider's objects is still blamed on the provider that was bumped.
  const blame = <T extends Change | Failure>(item: T): T => ({
    ...item,
    provider:
      [...bumped, ...unknown].find((one) => item.provider && isSameProvider(one, item.provider)) ??
      bumped[0] ??
      item.provider,
  });
  return {
    difference: {
      changes: judged.map(blame),
      failures: failures.filter((failure) => !isUnexplained(failure) && !isOldNeed(failure)).map(blame),
      failedBefore,
    },
    unexplained: failures.filter(isUnexplained),
    uncomparedCount: judged.filter(({ doubt }) => doubt === NO_OLD_VERSION).length,
  };
}
