import type { PluginDied } from '../../provider/plugin';
import { parsePanic } from '../../support/go-panic';
import { count } from '../../support/words';

/**
 * A forwarded call got no reply. After a `panic` or a `hang` the call is convicted, and `output` is all that the provider
 * printed, which may quote secrets. A call that was `refused` or `abandoned` is not judged, and `output` says why.
 */
export class CallFailed extends Error {
  constructor(
    readonly kind: 'panic' | 'hang' | 'refused' | 'abandoned',
    readonly output: string,
    /** The gRPC status of a refusal. */
    readonly status?: number,
  ) {
    super(kind === 'refused' ? output : `the call failed (${kind})`);
  }
}

/** The deaths of one provider's processes. */
export class Crashes {
  restarts = 0;
  private readonly seen = new Map<string, CallFailed>();
  private readonly convicted = new Set<string>();

  constructor(private readonly mostRestarts: number) {}

  /** One of each kind of crash that no call was convicted of. */
  get unattributed(): CallFailed[] {
    return [...this.seen].flatMap(([signature, crash]) => (this.convicted.has(signature) ? [] : crash));
  }

  record(death: PluginDied): void {
    if (death.hasHung || !death.wasStopped) this.seen.set(signatureOf(death), failureOf(death));
  }

  convict(death: PluginDied): CallFailed {
    this.convicted.add(signatureOf(death));
    return failureOf(death);
  }

  /** Returns why there can be no further restart, if so. */
  countRestart(): string | undefined {
    if (this.restarts >= this.mostRestarts)
      return `the provider had been restarted ${count(this.restarts, 'time')} already`;
    this.restarts++;
    return undefined;
  }
}

const failureOf = ({ hasHung, output }: PluginDied): CallFailed => new CallFailed(hasHung ? 'hang' : 'panic', output);

const signatureOf = ({ hasHung, output }: PluginDied): string =>
  hasHung ? 'hang' : String(parsePanic(output)?.frames.slice(0, 3));
