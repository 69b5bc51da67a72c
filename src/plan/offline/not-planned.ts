// Lists all that a forecast left out, with the reasons. A plan that fails at both versions must not pass as unchanged.
import type { NotPlanned } from '../../diagnose/report';
import type { State } from '../../state/model';
import { listOf } from '../../support/words';
import { byReason, type Excuse, type Failure, type Skipped, withoutKeys } from '../outcome';
import { EXCUSES } from './excuses';
import type { OfflineOutcome } from './offline-plan';

export interface Leftovers {
  readonly state: State;
  readonly outcome: OfflineOutcome;
  /** Failures that are not the bump's doing. */
  readonly failedBefore: readonly Failure[];
  readonly imported: readonly string[];
  readonly mocked: readonly string[];
}

const variables = (names: readonly string[]): string => `variable${names.length > 1 ? 's' : ''} ${listOf(names)}`;

export const wholeRoot = (excuse: Excuse): NotPlanned => ({ ...excuse, addresses: [] });

export function notPlannedOf({ state, outcome, failedBefore, imported, mocked }: Leftovers): NotPlanned[] {
  const { unsetVariables, reached, changes, failures } = outcome;
  const skipped: Skipped[] = [
    ...(outcome.skipped ?? []),
    ...failedBefore.map(failedAnyway),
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
    whole.push({
      reason: `no value is set for the ${variables(unsetVariables)}, so the configuration was only validated`,
      remedy: 'Set the variables that have no value, using --var, --var-file or TF_VAR_NAME, and check again.',
    });
  } else {
    const named = new Set([...skipped, ...failures].flatMap(({ address }) => address));
    const unreached = state.resources
      .filter(({ mode }) => mode === 'managed')
      .flatMap(({ instances }) => instances.map(({ address }) => address))
      .filter((address) => !reached.has(address) && !named.has(address) && !named.has(withoutKeys(address)));
    skipped.push(...unreached.map((address) => ({ address, ...EXCUSES.unreached })));
  }
  return [...whole.map(wholeRoot), ...byReason(skipped)];
}

function failedAnyway({ address, title, location }: Failure): Skipped {
  const where = !address && location ? ` at ${location.file}:${location.line}` : '';
  return {
    address,
    reason: `the plan fails without the bump too (${title}${where})`,
    remedy:
      'The forecast fails at the old version too. If a real plan also fails, mend that first. If not, run `tfdoctor plan`.',
  };
}
