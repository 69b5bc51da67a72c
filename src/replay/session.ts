// Runs stored objects through one provider version, and blames each failure on the right one.

import type { RunningProvider, Upgrade } from '../provider/provider';
import type { ResourceSchema } from '../provider/schema';
import { toStateJson } from '../provider/values';
import type { Instance } from '../state/model';
import { remember } from '../support/collections';
import { sha256 } from '../support/hash';
import { type Attempt, attemptUpgrade } from './attempt';
import { changedArguments } from './changes';
import { CrashHistory } from './crash-history';
import { Culprits } from './culprits';
import { type Outcome, PASSED } from './outcome';
import { groupOf, prepare, prepareIdentity, storedObject } from './request';

const CALLS_AT_ONCE = 24;

type Progress = (done: number, total: number) => void;

const isOutcome = (prepared: Upgrade | Outcome): prepared is Outcome => 'status' in prepared;

export class Session {
  private readonly deaths = new Map<string, CrashHistory>();
  private readonly culprits: Culprits;
  /** `fix` examines a state again after each round of patches. */
  private readonly known = new Map<string, Outcome>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(readonly provider: RunningProvider) {
    this.culprits = new Culprits(provider);
  }

  /** One outcome for each instance, in their order. */
  replayInstances(instances: readonly Instance[], onProgress?: Progress): Promise<Outcome[]> {
    return this.inTurn(async () => {
      const outcomes = await this.run(
        instances.map(storedObject),
        (object) => prepare(this.provider, object),
        onProgress,
      );
      const identities = new Map<number, Upgrade>();
      for (const [index, instance] of instances.entries()) {
        if (!instance.hasIdentity || outcomes[index]?.status === 'failed') continue;
        const prepared = prepareIdentity(instance, await this.provider.identitySchemaOf(instance.resource.type));
        if (prepared && isOutcome(prepared)) outcomes[index] = prepared;
        else if (prepared) identities.set(index, prepared);
      }
      const indices = [...identities.keys()];
      for (const [at, outcome] of (await this.run([...identities.values()], (request) => request)).entries()) {
        if (outcome.status !== 'passed') outcomes[indices[at] as number] = outcome;
      }
      return outcomes;
    });
  }

  /** The object as this version would store it. Undefined if it cannot read it. */
  upgrade(object: Upgrade): Promise<Upgrade | undefined> {
    return this.inTurn(async () => {
      const request = prepare(this.provider, object);
      if (isOutcome(request) || this.historyOf(request).predict(request)) return undefined;
      const { outcome, hasDied } = await attemptUpgrade(this.provider, request);
      if (hasDied) this.historyOf(request).recordDeath(request, outcome);
      if (outcome.status !== 'passed' || !outcome.value) return undefined;
      const { version, type } = this.provider.schemaOf(object.type) as ResourceSchema;
      const json = toStateJson(outcome.value, type);
      return json === 'null' ? undefined : { type: object.type, version, stored: { json: Buffer.from(json) } };
    });
  }

  /** One state at a time: a death can only be blamed on a call that was alone. */
  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => {});
    return result;
  }

  private async run(
    objects: readonly Upgrade[],
    toRequest: (object: Upgrade) => Upgrade | Outcome,
    onProgress?: Progress,
  ): Promise<Outcome[]> {
    const outcomes = new Array<Outcome>(objects.length);
    const keys = objects.map(keyOf);
    let next = 0;
    let unsettled: { index: number; request: Upgrade; attempt: Attempt }[] = [];
    const settle = (index: number, outcome: Outcome): void => {
      outcomes[index] = outcome;
      this.known.set(keys[index] as string, outcome);
    };
    const work = async (): Promise<void> => {
      while (next < objects.length && unsettled.length === 0) {
        const index = next++;
        if (index % 200 === 0) onProgress?.(index, objects.length);
        const request = this.known.get(keys[index] as string) ?? toRequest(objects[index] as Upgrade);
        const predicted = isOutcome(request) ? request : this.historyOf(request).predict(request);
        if (predicted) {
          outcomes[index] = predicted;
          continue;
        }
        const attempt = await attemptUpgrade(this.provider, request as Upgrade);
        if (attempt.hasDied || attempt.outcome.status === 'failed')
          unsettled.push({ index, request: request as Upgrade, attempt });
        else settle(index, this.survive(request as Upgrade, attempt.outcome));
      }
    };

    while (next < objects.length) {
      await Promise.all(Array.from({ length: CALLS_AT_ONCE }, work));
      const wasAlone = unsettled.filter(({ attempt }) => attempt.hasDied).length === 1;
      for (const { index, request, attempt: first } of unsettled.sort((a, b) => a.index - b.index)) {
        const deaths = this.historyOf(request);
        const mustRetry = first.hasDied && !wasAlone;
        const predicted = mustRetry ? deaths.predict(request) : undefined;
        if (predicted) {
          settle(index, predicted);
          continue;
        }
        const { outcome, hasDied } = mustRetry ? await attemptUpgrade(this.provider, request) : first;
        const explained = await this.culprits.explain(request, hasDied ? outcome : this.survive(request, outcome));
        if (hasDied) deaths.recordDeath(request, explained);
        settle(index, explained);
      }
      unsettled = [];
    }
    return outcomes;
  }

  private survive(request: Upgrade, outcome: Outcome): Outcome {
    this.historyOf(request).recordSurvival(request);
    if (outcome.status !== 'passed') return outcome;
    const schema = this.provider.schemaOf(request.type) as ResourceSchema;
    if (!outcome.value || !request.stored.json || request.version === schema.version) return PASSED;
    const after = JSON.parse(toStateJson(outcome.value, schema.type));
    const changed = changedArguments(JSON.parse(request.stored.json.toString()), after, schema);
    return changed.length > 0 ? { status: 'passed', changed } : PASSED;
  }

  private historyOf(request: Upgrade): CrashHistory {
    return remember(this.deaths, groupOf(request), () => new CrashHistory());
  }
}

const keyOf = (object: Upgrade): string =>
  `${groupOf(object)} ${sha256(object.stored.json ?? JSON.stringify(object.stored.flat ?? null))}`;
