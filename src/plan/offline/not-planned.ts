// Lists all that a forecast left out, with the reasons. A plan that fails at both versions must not pass as unchanged.
import type { NotPlanned } from '../../diagnose/report';
import type { State } from '../../state/model';
import { listOf } from '../../support/words';
import { byReason, type Excuse, type Failure, isRemark, type Skipped, withoutKeys } from '../outcome';
import { EXCUSES } from './excuses';
import type { OfflineOutcome } from './offline-plan';

export interface Leftovers {
  readonly state: State;
  readonly outcome: OfflineOutcome;
  /** Failures that are not the bump's doing. */
  readonly failedBefore: readonly Failure[];
  /** Errors that no old plan was there to judge. */
  readonly unexplained: readonly Failure[];
  readonly imported: readonly string[];
  readonly mocked: readonly string[];
}

const variables = (names: readonly string[]): string => `variable${names.length > 1 ? 's' : ''} ${listOf(names)}`;

export const wholeRoot = (excuse: Excuse): NotPlanned => ({ ...excuse, addresses: [] });

export function notPlannedOf({ state, outcome, failedBefore, unexplained, imported, mocked }: Leftovers): NotPlanned[] {
  const { unsetVariables, reached, changes, failures } = outcome;
  const skipped: Skipped[] = [
    ...(outcome.skipped ?? []),
    ...failedBefore.map(failedAnyway),
    ...unexplained.map(failedAlone),
    ...changes
      .filter(({ action, address }) => action === 'create' && imported.includes(withoutKeys(address)))
      .map(({ address }) => ({ address, ...EXCUSES.pendingImport })),
  ];
  const whole: Excuse[] = [];
  if (mocked.length > 0) {
    whole.push({
      reason: `Terragrunt gives only a mock for the ${variables(mocked)}`,
      remedy: 'Replace the mocked variables with real values, using --var or --var-file, and check again.',
    });
  }
  if (unsetVariables.length > 0) {
    whole.push(unset(unsetVariables));
  } else {
    const named = new Set(
      [...skipped, ...failures.filter((failure) => !isRemark(failure))].flatMap(({ address }) => address),
    );
    const unreached = state.resources
      .filter(({ mode }) => mode === 'managed')
      .flatMap(({ instances }) => instances.map(({ address }) => address))
      .filter((address) => !reached.has(address) && !named.has(address) && !named.has(withoutKeys(address)));
    skipped.push(...unreached.map((address) => ({ address, ...EXCUSES.unreached })));
  }
  return [...whole.map(wholeRoot), ...byReason(skipped)];
}

/** Why the plan as a whole did not happen. Types that no forecast can plan do not count, since nobody can cure that. */
export function whyNoPlan({ outcome, failedBefore, unexplained }: Leftovers): Excuse | undefined {
  const { unsetVariables, planned, changes } = outcome;
  if (unsetVariables.length > 0) return unset(unsetVariables);
  if (planned.size > 0 || changes.length > 0) return undefined;
  return failedBefore.map(failedAnyway)[0] ?? unexplained.map(failedAlone)[0];
}

const unset = (names: readonly string[]): Excuse => ({
  reason: `no value is set for the ${variables(names)}, so the configuration was only validated`,
  remedy: 'Set the variables that have no value, using --var, --var-file or TF_VAR_NAME, and check again.',
});

const wordsOf = ({ address, title, location }: Failure): string =>
  !address && location ? `${title} at ${location.file}:${location.line}` : title;

const failedAnyway = (failure: Failure): Skipped => ({
  address: failure.address,
  reason: `the plan fails without the bump too (${wordsOf(failure)})`,
  remedy:
    'The forecast fails at the old version too. If a real plan also fails, mend that first. If not, run `tfdoctor plan`.',
});

const failedAlone = (failure: Failure): Skipped => ({
  address: failure.address,
  reason: `the plan fails (${wordsOf(failure)}), and there is no old version to compare with`,
  remedy: 'Name the old version with --from to see whether a bump makes the forecast fail, or run `tfdoctor plan`.',
});
