// An edit that gets one call past a crash may still replace the object. So it is tried in a whole plan before it is shown.
import type { Installed } from '../../provider/install/installer';
import { isSameValue, valueFromJson, valueToJson } from '../../provider/values';
import { editObject } from '../../state/edit-object';
import type { PathEdit } from '../../state/edits';
import type { Instance } from '../../state/model';
import { orElse } from '../../support/errors';
import type { Change, Failure, PlanOutcome } from '../outcome';
import type { Answer, Answers } from '../proxy/proxy';
import { priorObject, schemaOf } from './calls';
import { type PlanSetting, planOnce } from './plan-once';
import type { Culprit } from './probes';

const MOST_PLANS = 3;

export interface Candidate {
  /** Where the plan has the instance, which differs from where it is stored after a `moved` block. */
  readonly address: string;
  readonly instance: Instance;
  readonly culprit: Culprit;
}

export const editOf = ({ path, value }: Culprit): PathEdit =>
  value === undefined ? { op: 'remove', path } : { op: 'set', path, json: valueToJson(value) };

/** Returns the candidates that hold, and for each of the others what the plan did. Nothing is written. */
export async function tryInWholePlan(
  setting: PlanSetting,
  builds: readonly Installed[],
  first: PlanOutcome,
  candidates: readonly Candidate[],
): Promise<Map<Candidate, 'holds' | 'fails' | 'replaces'>> {
  const verdicts = new Map<Candidate, 'holds' | 'fails' | 'replaces'>();
  let left = candidates;
  for (let plans = 0; plans < MOST_PLANS && left.length > 0; plans++) {
    const { outcome, stop } = await planOnce(setting, builds, (answers) => withEdited(answers, left));
    stop();
    const isEdited = (address: string): boolean => left.some((candidate) => candidate.address === address);
    const isNew = ({ address }: { address: string }, earlier: readonly { address: string }[]): boolean =>
      isEdited(address) || !earlier.some((other) => other.address === address);
    const failures = troubleIn(outcome).filter((failure) => isNew(failure, troubleIn(first)));
    const losses = lossesIn(outcome).filter((change) => isNew(change, lossesIn(first)));
    const harmed = new Set([...failures, ...losses].map(({ address }) => address));
    // Harm to an instance that was not edited could come from any of the edits.
    const blamed = left.some(({ address }) => harmed.has(address))
      ? left.filter(({ address }) => harmed.has(address))
      : left;
    for (const candidate of blamed) {
      const replaces = losses.some(({ address }) => address === candidate.address) || failures.length === 0;
      verdicts.set(candidate, harmed.size === 0 ? 'holds' : replaces ? 'replaces' : 'fails');
    }
    left = left.filter((candidate) => !verdicts.has(candidate));
  }
  return verdicts;
}

const troubleIn = ({ failures, skipped = [] }: PlanOutcome): Pick<Failure, 'address'>[] => [
  ...failures.filter(({ kind }) => kind !== 'deprecated'),
  ...skipped,
];

const lossesIn = ({ changes }: PlanOutcome): Change[] => changes.filter(({ action }) => action !== 'update');

/** Every stored object passes through UpgradeResourceState, so an edit there is as good as one in the state. */
function withEdited(answers: Answers, candidates: readonly Candidate[]): Answers {
  const upgrade = answers.UpgradeResourceState as Answer<'UpgradeResourceState'>;
  return {
    ...answers,
    UpgradeResourceState(call) {
      const { type, stored } = call.request;
      const schema = schemaOf(call);
      const isSent = ({ instance }: Candidate): boolean =>
        instance.resource.type === type &&
        isSameValue(priorObject(call), schema && valueFromJson(instance.attributes(), schema.type), schema?.type);
      const candidate = candidates.find(isSent);
      if (!candidate) return upgrade(call);
      // The refresh may have made the attribute, so that the stored object lacks it.
      const json = orElse(stored.json, () => editObject(stored.json as Buffer, editOf(candidate.culprit)));
      return upgrade({ ...call, forward: () => call.forward({ ...call.request, stored: { json } }) });
    },
  };
}
