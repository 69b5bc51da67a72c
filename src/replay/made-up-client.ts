// Some upgraders use the provider's client, if only to learn its region. They get a second try in a process that is
// configured with made-up credentials, and that can reach nothing but our stand-in servers.
import { madeUpFor } from '../provider/made-up';
import { madeUpSettings } from '../provider/made-up/settings';
import { StandIn } from '../provider/made-up/stand-in';
import { type ProviderSettings, RunningProvider } from '../provider/provider';
import type { Instance } from '../state/model';
import { Turns } from '../support/turns';
import type { Provider } from '../terraform/provider-address';
import { type Outcome, unchecked } from './outcome';
import { type ReplaySettings, Session } from './session';

/** A client whose request is refused may keep trying for minutes. */
const MOST_SECONDS = 10;

export class MadeUpClient {
  /** Replays one state at a time, so that a refused request can be attributed to that state. */
  private readonly turns = new Turns();
  /** The types whose upgrade may have made a request. A failure of theirs may be due to its refusal. */
  private readonly onlineTypes = new Set<string>();

  private constructor(
    readonly session: Session,
    private readonly standIn: StandIn,
  ) {}

  /** Undefined for a provider that has no made-up settings. */
  static async start(provider: Provider, settings: ProviderSettings): Promise<MadeUpClient | undefined> {
    const madeUp = madeUpFor(provider);
    if (!madeUp.set) return undefined;
    const standIn = await StandIn.start(madeUp);
    try {
      const running = await RunningProvider.start({
        ...settings,
        seconds: Math.min(settings.seconds, MOST_SECONDS),
        isolation: { kind: 'isolated', env: standIn.env, ports: standIn.ports },
        configure: ({ members }) => madeUpSettings(standIn, members) ?? {},
      });
      return new MadeUpClient(new Session(running), standIn);
    } catch (error) {
      standIn.close();
      throw error;
    }
  }

  /** One outcome for each instance, or none if the provider has refused the settings. */
  replayInstances(instances: readonly Instance[], settings: ReplaySettings): Promise<Outcome[]> {
    return this.turns.take(async () => {
      if (!this.session.provider.isConfigured) return [];
      const refusedBefore = this.standIn.refused;
      const outcomes = await this.session.replayInstances(instances, settings);
      // The session remembers outcomes, so a later state may get a failure that an earlier refusal caused.
      if (this.standIn.refused > refusedBefore)
        for (const { resource } of instances) this.onlineTypes.add(resource.type);
      return outcomes.map((outcome, index) =>
        outcome.status !== 'passed' && this.onlineTypes.has((instances[index] as Instance).resource.type)
          ? unchecked('the upgrade needs the network')
          : outcome,
      );
    });
  }

  close(): void {
    this.session.provider.stop();
    this.standIn.close();
  }
}
