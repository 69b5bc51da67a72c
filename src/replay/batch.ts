// Sends many upgrades to one provider at once, and blames each failure on the right one.
import type { RunningProvider, Upgrade } from '../provider/provider';
import type { ResourceSchema } from '../provider/schema';
import { toStateJson } from '../provider/values';
import { groupBy, remember } from '../support/collections';
import { type Attempt, attemptUpgrade } from './attempt';
import { changedArguments } from './changes';
import { CrashHistory } from './crash-history';
import { Culprits } from './culprits';
import { type Outcome, PASSED } from './outcome';
import { groupOf } from './request';

const CALLS_AT_ONCE = 24;
/** A prediction is trusted once this many instances of a state and type have been run and have confirmed it. */
const PROBES = 5;

export type Progress = (done: number, total: number) => void;

/** One object. `request` is called when its turn comes, and may give the outcome without any call. */
export interface Job {
  request(): Upgrade | Outcome;
  settle(outcome: Outcome): void;
}

interface Call {
  readonly job: Job;
  readonly request: Upgrade;
}

export const isOutcome = (prepared: Upgrade | Outcome): prepared is Outcome => 'status' in prepared;

export class BatchRunner {
  private readonly histories = new Map<string, CrashHistory>();
  private readonly culprits: Culprits;

  constructor(private readonly provider: RunningProvider) {
    this.culprits = new Culprits(provider);
  }

  /** Settles every job. Nothing else may call the provider meanwhile. */
  async run(jobs: readonly Job[], onProgress?: Progress): Promise<void> {
    const putOff: Call[] = [];
    const troubled: (Call & { attempt: Attempt })[] = [];
    let next = 0;
    const work = async (): Promise<void> => {
      while (next < jobs.length && troubled.length === 0) {
        if (next % 200 === 0) onProgress?.(next, jobs.length);
        const job = jobs[next++] as Job;
        const request = job.request();
        if (isOutcome(request)) job.settle(request);
        else if (this.historyOf(request).predict(request)) putOff.push({ job, request });
        else {
          const attempt = await attemptUpgrade(this.provider, request);
          if (attempt.hasDied || attempt.outcome.status === 'failed') troubled.push({ job, request, attempt });
          else job.settle(this.survive(request, attempt.outcome));
        }
      }
    };
    while (next < jobs.length) {
      await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
      // A crash can be blamed on a call only if no other was under way.
      const wasAlone = troubled.filter(({ attempt }) => attempt.hasDied).length === 1;
      for (const { attempt, ...call } of troubled.splice(0)) {
        if (wasAlone || !attempt.hasDied) await this.conclude(call, attempt);
        else if (this.historyOf(call.request).predict(call.request)) putOff.push(call);
        else await this.conclude(call, await attemptUpgrade(this.provider, call.request));
      }
    }
    for (const calls of groupBy(putOff, ({ request }) => groupOf(request)).values()) await this.probe(calls);
  }

  historyOf(request: Upgrade): CrashHistory {
    return remember(this.histories, groupOf(request), () => new CrashHistory());
  }

  /** Runs the calls that were predicted to crash the provider, until enough of them have done so. */
  private async probe(calls: readonly Call[]): Promise<void> {
    let probesLeft = PROBES;
    for (const call of spreadOut(calls)) {
      const predicted = this.historyOf(call.request).predict(call.request);
      if (predicted && probesLeft === 0) {
        call.job.settle(predicted);
        continue;
      }
      const attempt = await attemptUpgrade(this.provider, call.request);
      await this.conclude(call, attempt, predicted !== undefined);
      // A hang costs a whole timeout, so one is enough.
      if (predicted && attempt.hasDied) probesLeft = attempt.hasHung ? 0 : probesLeft - 1;
    }
  }

  private async conclude({ job, request }: Call, { outcome, hasDied }: Attempt, isProbe = false): Promise<void> {
    const explained = await this.culprits.explain(request, hasDied ? outcome : this.survive(request, outcome));
    if (hasDied && !isProbe) this.historyOf(request).recordCrash(request, explained);
    job.settle(explained);
  }

  private survive(request: Upgrade, outcome: Outcome): Outcome {
    this.historyOf(request).recordSurvival(request);
    if (outcome.status !== 'passed') return outcome;
    const schema = this.provider.schemaOf(request.type) as ResourceSchema;
    if (request.isIdentity || !outcome.value || !request.stored.json || request.version === schema.version)
      return PASSED;
    const after = JSON.parse(toStateJson(outcome.value, schema.type));
    const changed = changedArguments(JSON.parse(request.stored.json.toString()), after, schema);
    return changed.length > 0 ? { status: 'passed', changed } : PASSED;
  }
}

/** Neighbours in a state tend to be alike. This order starts at the far end, and any first few cover the whole list. */
function spreadOut<T>(items: readonly T[]): T[] {
  const goldenRatio = (1 + Math.sqrt(5)) / 2;
  const samples = new Set<number>();
  for (let step = 0; step < 4 * PROBES; step++) samples.add(Math.floor(((step * goldenRatio) % 1) * items.length));
  const reversed = items.toReversed();
  return [...[...samples].map((index) => reversed[index] as T), ...reversed.filter((_, index) => !samples.has(index))];
}
