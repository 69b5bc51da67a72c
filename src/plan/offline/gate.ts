/** Lets calls run side by side, except for one that must have the provider to itself. */
export class Gate {
  private readonly running = new Set<Promise<unknown>>();
  private lastAlone: Promise<unknown> = Promise.resolve();

  together<T>(work: () => Promise<T>): Promise<T> {
    const result = this.lastAlone.then(work).finally(() => this.running.delete(result));
    this.running.add(result);
    return result;
  }

  alone<T>(work: () => Promise<T>): Promise<T> {
    const result = Promise.allSettled([this.lastAlone, ...this.running]).then(work);
    this.lastAlone = result.catch(() => {});
    return result;
  }
}

const gates = new WeakMap<object, Gate>();

/** One for all the roots that share a stand-in server. */
export function gateOf(standIn: object): Gate {
  const gate = gates.get(standIn) ?? new Gate();
  gates.set(standIn, gate);
  return gate;
}
