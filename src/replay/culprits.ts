import type { RunningProvider, Upgrade } from '../provider/provider';
import { remember } from '../support/collections';
import { isObject, valueAt } from '../support/json';
import { attemptUpgrade, NEEDS_CLIENT } from './attempt';
import { causeKey, failed, type Outcome, unchecked } from './outcome';
import { groupOf } from './request';
import { type Culprit, implicates, shrink, withEdits } from './shrink';

const MOST_SHRINKS = 3;

/** Finds the attribute behind a failure. Shrinking takes many calls, so an edit that worked before is tried first. */
export class Culprits {
  private readonly found = new Map<string, (Culprit | undefined)[]>();

  constructor(private readonly provider: RunningProvider) {}

  /** Adds the attribute at fault to a failure. */
  async explain(request: Upgrade, outcome: Outcome): Promise<Outcome> {
    if (outcome.status !== 'failed' || outcome.failure.path) return outcome;
    const culprit = await this.find(request, outcome);
    if (culprit) return failed({ ...outcome.failure, path: culprit.edit.path, hint: culprit.hint });
    return outcome.failure.isDoubtful
      ? unchecked(`${NEEDS_CLIENT}: it panicked on a nil pointer that no stored value explains`)
      : outcome;
  }

  private async find(request: Upgrade, outcome: Outcome): Promise<Culprit | undefined> {
    const earlier = remember(this.found, `${groupOf(request)} ${causeKey(outcome)}`, () => []);
    for (const culprit of earlier) if (culprit && (await this.fits(request, outcome, culprit))) return culprit;
    if (earlier.length >= MOST_SHRINKS || earlier.includes(undefined)) return undefined;
    earlier.push(await shrink(this.provider, request, outcome));
    return earlier.at(-1);
  }

  private async fits(request: Upgrade, outcome: Outcome, culprit: Culprit): Promise<boolean> {
    const { json } = request.stored;
    if (!json || !isObject(valueAt(JSON.parse(json.toString()), ...culprit.edit.path.slice(0, -1)))) return false;
    return implicates((await attemptUpgrade(this.provider, withEdits(request, [culprit]))).outcome, outcome);
  }
}
