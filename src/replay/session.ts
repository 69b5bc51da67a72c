// One running provider version, which all the roots of a run share.
import type { RunningProvider, Upgrade } from '../provider/provider';
import type { ResourceSchema } from '../provider/schema';
import { toStateJson } from '../provider/values';
import type { Instance } from '../state/model';
import { sha256 } from '../support/hash';
import { Turns } from '../support/turns';
import { attemptUpgrade } from './attempt';
import { BatchRunner, isOutcome, type Job, type Progress } from './batch';
import { prepareIdentity } from './identity';
import type { Outcome } from './outcome';
import { groupOf, prepare, storedObject } from './request';

export interface ReplaySettings {
  /** Whether the program that will read the state looks at this instance's identity. Default: it does. */
  readonly readsIdentity?: (instance: Instance) => boolean;
  readonly onProgress?: Progress;
}

export class Session {
  private readonly runner: BatchRunner;
  /** Caches outcomes, because `fix` examines a state again after each round of patches. */
  private readonly known = new Map<string, Outcome>();
  /** Replays one state at a time, because a crash can be blamed on a call only if no other was under way. */
  private readonly turns = new Turns();

  constructor(readonly provider: RunningProvider) {
    this.runner = new BatchRunner(provider);
  }

  /** One outcome for each instance, in their order. */
  replayInstances(instances: readonly Instance[], settings: ReplaySettings = {}): Promise<Outcome[]> {
    const { readsIdentity = () => true, onProgress } = settings;
    return this.turns.take(async () => {
      const outcomes = new Array<Outcome>(instances.length);
      const attributeJobs = instances.map((instance, index) =>
        this.jobFor(storedObject(instance), (outcome) => {
          outcomes[index] = outcome;
        }),
      );
      await this.runner.run(attributeJobs, onProgress);

      const identityJobs: Job[] = [];
      for (const [index, instance] of instances.entries()) {
        if (outcomes[index]?.status === 'failed' || !readsIdentity(instance)) continue;
        const settle = (outcome: Outcome): void => {
          if (outcome.status !== 'passed') outcomes[index] = outcome;
        };
        const prepared = prepareIdentity(instance, await this.provider.identitySchemaOf(instance.resource.type));
        if (prepared && isOutcome(prepared)) settle(prepared);
        else if (prepared) identityJobs.push(this.jobFor(prepared, settle));
      }
      await this.runner.run(identityJobs);
      return outcomes;
    });
  }

  /** The object as this version would store it, after a refresh if asked. Undefined if it cannot read it. */
  upgrade(object: Upgrade, { refresh = false } = {}): Promise<Upgrade | undefined> {
    return this.turns.take(async () => {
      const request = prepare(this.provider, object);
      if (isOutcome(request) || this.runner.historyOf(request).predict(request)) return undefined;
      const { outcome, hasDied } = await attemptUpgrade(this.provider, request);
      if (hasDied) this.runner.historyOf(request).recordCrash(request, outcome);
      if (outcome.status !== 'passed' || !outcome.value) return undefined;
      const read = { type: object.type, state: outcome.value };
      const refreshed = refresh ? await this.provider.call('ReadResource', read).catch(() => undefined) : undefined;
      const { version, type } = this.provider.schemaOf(object.type) as ResourceSchema;
      const json = toStateJson(refreshed?.state ?? outcome.value, type);
      return json === 'null' ? undefined : { type: object.type, version, stored: { json: Buffer.from(json) } };
    });
  }

  /** Ends the process once it is idle. The next call starts it again. */
  rest(): Promise<void> {
    return this.turns.take(async () => this.provider.stop());
  }

  private jobFor(object: Upgrade, settle: (outcome: Outcome) => void): Job {
    const key = `${groupOf(object)} ${sha256(object.stored.json ?? JSON.stringify(object.stored.flat ?? null))}`;
    return {
      request: () => this.known.get(key) ?? (object.isIdentity ? object : prepare(this.provider, object)),
      settle: (outcome) => {
        this.known.set(key, outcome);
        settle(outcome);
      },
    };
  }
}
