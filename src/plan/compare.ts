// Finds what a bump adds to a plan. It leaves out changes that were already pending, and failures at both versions.
import { groupBy } from '../support/collections';
import { type Change, type Failure, isRemark, type PlanOutcome, withoutKeys } from './outcome';

export interface Difference {
  readonly changes: readonly Change[];
  readonly failures: readonly Failure[];
  /** What fails at both versions. It hides whatever lies behind it, so it must be reported as not checked. */
  readonly failedBefore: readonly Failure[];
}

const NOT_COMPARED = 'The old version could not plan it, so this may have been pending before the bump.';

/** Without an old plan, all that the new one shows is the difference. */
export function compare(before: PlanOutcome | undefined, after: PlanOutcome): Difference {
  const oldFailures = new Set(before?.failures.map(failureKey));
  const isOld = (failure: Failure): boolean => oldFailures.has(failureKey(failure));
  const oldChanges = groupBy(before?.changes ?? [], ({ address }) => address);
  const changes = after.changes
    .filter(({ action }) => action !== 'create')
    .flatMap((change) => {
      const added = whatIsNew(oldChanges.get(change.address) ?? [], change);
      if (!added || !before || before.planned.has(change.address)) return added ?? [];
      // A configuration that was edited for the bump often fails with the old version. A lost object must still be
      // reported.
      if (added.action !== 'update') return added;
      return { ...added, doubt: added.doubt ?? NOT_COMPARED };
    });
  return {
    changes,
    failures: after.failures.filter((failure) => !isOld(failure)),
    failedBefore: after.failures.filter((failure) => isOld(failure) && !isRemark(failure)),
  };
}

/** The wording is left out, because providers reword their messages between releases. */
const failureKey = ({ kind, address, path, location }: Failure): string =>
  JSON.stringify([kind, kind === 'invalid' ? withoutKeys(address) : address, path[0], address ? null : location]);

function whatIsNew(old: readonly Change[], change: Change): Change | undefined {
  const had = (action: Change['action']): Change[] =>
    old.filter((other) => other.action === action && (!other.doubt || change.doubt));
  // An object that was to be replaced or destroyed anyway has nothing more to lose.
  // A pending destroy excuses only a destroy, since it may be that of a deposed object at the same address.
  if (had('replace').length > 0 || (change.action === 'destroy' && had('destroy').length > 0)) return undefined;
  if (change.action !== 'update') return change;
  const pending = had('update');
  if (pending.length === 0) return change;
  const attributes = change.attributes.filter((name) => !pending.some((other) => other.attributes.includes(name)));
  return attributes.length > 0 ? { ...change, attributes } : undefined;
}
