// Decides whether the old versions must be planned too, and what can be said without them.
import { DoctorError } from '../../support/errors';
import { isSameProvider, type Provider } from '../../terraform/provider-address';
import { compare, type Difference } from '../compare';
import type { PlanOutcome } from '../outcome';

const NO_OLD_VERSION = 'There is no old version to compare with, so this may be a change of your own.';

/** An old version that cannot be installed is an error, but the new version's results are still reported. */
export async function differenceOf(
  after: PlanOutcome,
  bumped: readonly Provider[],
  planBefore: () => Promise<PlanOutcome>,
): Promise<{ difference: Difference; error?: string }> {
  if (bumped.length === 0) return { difference: withoutOldVersion(after) };
  try {
    const before = isWorthComparing(after) ? await planBefore() : undefined;
    return { difference: blamedOn(bumped, compare(before, after)) };
  } catch (error) {
    if (!(error instanceof DoctorError)) throw error;
    return { difference: blamedOn(bumped, withoutOldVersion(after)), error: error.message };
  }
}

/** Updates of attributes that the state lacks are only notes, and are not worth a second plan. */
const isWorthComparing = ({ failures, changes }: PlanOutcome): boolean =>
  failures.length > 0 || changes.some(({ action, doubt }) => action !== 'create' && !(doubt && action === 'update'));

/** A change in another provider's objects is still blamed on the provider that was bumped. */
function blamedOn(bumped: readonly Provider[], { changes, failures, failedBefore }: Difference): Difference {
  const blame = <T extends { provider?: Provider }>(item: T): T => ({
    ...item,
    provider: bumped.find((one) => item.provider && isSameProvider(one, item.provider)) ?? bumped[0],
  });
  return { changes: changes.map(blame), failures: failures.map(blame), failedBefore };
}

/** An invalid line or a crash blocks the plan, whatever brought it. Other errors may come from being offline. */
function withoutOldVersion(outcome: PlanOutcome): Difference {
  const { changes, failures } = compare(undefined, outcome);
  return {
    changes: changes.map((change) => ({ ...change, doubt: change.doubt ?? NO_OLD_VERSION })),
    failures: failures.filter(({ kind }) => kind !== 'error'),
    failedBefore: failures.filter(({ kind }) => kind === 'error'),
  };
}
