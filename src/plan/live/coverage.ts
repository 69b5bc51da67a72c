import type { State } from '../../state/model';
import type { PlanOutcome } from '../outcome';
import type { PlanRun } from '../proxy/run-plan';

/** A step is read apart from its reason, so it names the arguments. */
const without = (flags: string): string => `To cover the rest too, run \`tfdoctor plan\` without ${flags}.`;

const NARROWED = { reason: '-target or -exclude left them out', remedy: without('-target and -exclude') };
const ENDED = { reason: 'an error ended the plan before their turn', remedy: 'Cure the errors and run again.' };

const HALVED = [
  {
    flag: /^--?refresh=(false|f|0)$/i,
    reason: '-refresh=false left out the refresh',
    remedy: without('-refresh=false'),
  },
  {
    flag: /^--?refresh-only(=(true|t|1))?$/i,
    reason: '-refresh-only left out all but the refresh',
    remedy: without('-refresh-only'),
  },
];

/** Accounts for every stored instance: it was planned, it failed, or it was skipped for a reason. */
export function withCoverage(outcome: PlanOutcome, run: PlanRun, state: State, args: readonly string[]): PlanOutcome {
  const isNarrowed = args.some((word) => /^--?(target|exclude)(-file)?(=|$)/.test(word));
  const moved = new Map(run.changes.map(({ previousAddress, address }) => [previousAddress, address]));
  const failures = outcome.failures.filter(({ kind }) => kind !== 'deprecated');
  const skipped = [...(outcome.skipped ?? [])];
  const accounted = new Set([...failures, ...skipped].map(({ address }) => address));
  const planned = new Set<string>();
  for (const instance of state.resources.flatMap(({ mode, instances }) => (mode === 'managed' ? instances : []))) {
    const address = moved.get(instance.address) ?? instance.address;
    if (instance.deposed || accounted.has(address)) continue;
    if ((run.isOk && !isNarrowed) || run.refreshed.has(address)) planned.add(address);
    else skipped.push({ address, ...(run.isOk ? NARROWED : ENDED) });
  }
  for (const { flag, ...excuse } of HALVED) {
    if (args.some((word) => flag.test(word))) skipped.push({ address: '', ...excuse });
  }
  return { ...outcome, planned, skipped };
}
