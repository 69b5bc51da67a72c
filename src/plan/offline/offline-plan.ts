// Plans the private copy once, with one version of each provider.
import type { State } from '../../state/model';
import { unique } from '../../support/collections';
import type { Environment } from '../../support/environment';
import { sha256 } from '../../support/hash';
import type { Provider } from '../../terraform/provider-address';
import { Mender } from '../copy/mend';
import type { PrivateCopy } from '../copy/private-copy';
import { wordsUsed } from '../modules';
import { describeFailure, Observer, withoutRepeats } from '../observe';
import { type Change, type Excuse, type Failure, type PlanOutcome, withoutKeys } from '../outcome';
import { instanceWithoutType, nameIn } from '../own-diagnostics';
import { Places, providerAddress } from '../places';
import type { CallFailed } from '../proxy/crashes';
import { type ProxiedProvider, startProxy } from '../proxy/proxy';
import { addressesOf } from '../proxy/reattach';
import { type CliDiagnostic, type PlanRun, runPlan, runValidate } from '../proxy/run-plan';
import { offlineAnswers } from './answers';
import { EXCUSES } from './excuses';
import { environmentFor, withoutNetwork } from './invocation';
import type { Lease } from './pools';
import { StoredObjects } from './stored';

/** Each round gets past the errors of one more layer of dependencies. */
const MOST_ROUNDS = 10;
const AFTER_MENDING = 'It was planned with the invalid lines left out, so look again once they are mended.';

export interface OfflinePlanSettings {
  readonly copy: PrivateCopy;
  readonly state: State;
  readonly leases: ReadonlyMap<Provider, Lease>;
  readonly cli: string;
  /** The user's. */
  readonly env: Environment;
  readonly onProgress?: (refreshedCount: number) => void;
}

export interface OfflineOutcome extends PlanOutcome {
  /** With any of these, the configuration was only validated. */
  readonly unsetVariables: readonly string[];
  /** The addresses, old and new, of all that Terraform came to. */
  readonly reached: ReadonlySet<string>;
}

export async function planOffline(settings: OfflinePlanSettings): Promise<OfflineOutcome> {
  const { copy, state, leases } = settings;
  const places = new Places(copy.modules, copy.originalOf);
  const mender = new Mender(copy, places);
  const knownCrashes = new Set([...leases.values()].flatMap(({ pool }) => pool.unattributed));
  const unsetVariables: string[] = [];
  const mended: Failure[] = [];
  try {
    for (let round = 1; ; round++) {
      const observer = new Observer();
      const run = await runThroughProxy(settings, observer, unsetVariables.length > 0);
      const own = observer.ownDiagnostics(run);
      const unset = own.filter(({ summary }) => summary === 'No value for required variable');
      if (unset.length > 0 && unsetVariables.length === 0) {
        unsetVariables.push(...unset.map((diagnostic) => nameIn(diagnostic) ?? 'a variable'));
        continue;
      }
      const outcome = withExcuses(observer.outcome(run, state, places), own);
      if (round < MOST_ROUNDS && mender.mend(own)) {
        mended.push(...outcome.failures.filter(isMendable));
        continue;
      }
      const crashes = [...leases].flatMap(([provider, lease]) => strayCrashes(provider, lease, knownCrashes));
      const moved = run.changes.flatMap(({ address, previousAddress = address }) => [address, previousAddress]);
      return {
        ...withMended({ ...outcome, failures: [...outcome.failures, ...crashes] }, mended),
        unsetVariables,
        reached: new Set([...run.refreshed, ...moved]),
      };
    }
  } finally {
    mender.undo();
  }
}

const isMendable = ({ kind, endsPlan, output = '' }: Failure): boolean =>
  Boolean(endsPlan && (kind === 'invalid' || instanceWithoutType(output)));

async function runThroughProxy(
  settings: OfflinePlanSettings,
  observer: Observer,
  onlyValidates: boolean,
): Promise<PlanRun> {
  const { copy, state, leases, cli, env, onProgress } = settings;
  const words = wordsUsed(copy.modules, state);
  const proxied = [...leases].map(([provider, { pool, version, standIn, settings: seen }]): ProxiedProvider => {
    const stored = new StoredObjects(state, provider);
    const onConfigure = (config: Uint8Array): void => void seen.add(sha256(Buffer.from(config)));
    return {
      addresses: addressesOf(provider),
      pool,
      isUsed: (type) => words.has(type),
      isProviderBlockOptional: true,
      answers: offlineAnswers({ provider, version, standIn, stored, observer, env, onConfigure }),
    };
  });
  const plain = { cwd: copy.folder, env: environmentFor(copy, env) };
  const wrapper = await withoutNetwork(cli, plain);
  const proxy = await startProxy(proxied);
  try {
    const invocation = { cli, wrapper, cwd: plain.cwd, env: { ...plain.env, ...proxy.env } };
    if (onlyValidates) return await runValidate(invocation);
    return await runPlan({ ...invocation, args: ['-lock=false', ...copy.variableArguments], onProgress });
  } finally {
    proxy.close();
  }
}

/** Crashes that no call was convicted of. While another root shares the processes, one of its calls still may be. */
function strayCrashes(provider: Provider, { pool, isShared }: Lease, known: ReadonlySet<CallFailed>): Failure[] {
  const crashes = isShared() ? [] : pool.unattributed.filter((crash) => !known.has(crash));
  return crashes.map((crash) => ({
    // Nobody knows what it was sent, so every word of its message counts as a value.
    ...describeFailure(crash, [crash.output]),
    provider,
    address: providerAddress(provider),
    detail: 'No single instance brings it about.',
  }));
}

/** Some of Terraform's own errors come only from being offline. */
function withExcuses(outcome: PlanOutcome, own: readonly CliDiagnostic[]): PlanOutcome {
  const excuses = new Map<string, Excuse>(
    own.flatMap(({ severity, summary, detail }) => {
      const isUnread = summary === 'Unable to find remote state';
      // The provider hashicorp/null is no null value.
      const isNull = severity === 'error' && /(?<![\w/])null\b/.test(`${summary} ${detail}`);
      return isUnread || isNull
        ? [[`${summary}: ${detail}`, isUnread ? EXCUSES.unreadData : EXCUSES.nullValue] as const]
        : [];
    }),
  );
  const skipped = outcome.failures.flatMap(({ address, output = '' }) => {
    const excuse = excuses.get(output);
    return excuse ? { address, ...excuse } : [];
  });
  const failures = outcome.failures.filter(({ output = '' }) => !excuses.has(output));
  return { ...outcome, failures, skipped: [...(outcome.skipped ?? []), ...skipped] };
}

/** What the last round showed of an edited block may be the edit's doing. */
function withMended(outcome: PlanOutcome, mended: readonly Failure[]): PlanOutcome {
  if (mended.length === 0) return outcome;
  const pathsAt = (address: string): unknown[] =>
    mended.filter((failure) => withoutKeys(failure.address) === withoutKeys(address)).map(({ path }) => path[0]);
  const changes = outcome.changes.flatMap((change): Change | Change[] => {
    const edited = pathsAt(change.address);
    if (edited.length === 0 && !change.isKnockOn) return change;
    const [attributes = [], forcing = []] = [change.attributes, change.forcing].map((names) =>
      names.filter((name) => !edited.includes(name)),
    );
    const isOwn = !change.isKnockOn && (change.action === 'replace' ? forcing : attributes).length > 0;
    return isOwn ? { ...change, attributes, forcing, doubt: AFTER_MENDING } : [];
  });
  // So may an error such as a `for_each` that has become unknown. What it stopped is listed as not reached.
  const later = outcome.failures.filter(
    ({ address, path, kind, endsPlan }) => !pathsAt(address).includes(path[0]) && !(kind === 'error' && endsPlan),
  );
  const planned = unique(outcome.planned).filter((address) => pathsAt(address).length === 0);
  return { ...outcome, changes, failures: withoutRepeats([...mended, ...later]), planned: new Set(planned) };
}
