// Terraform gives no address to an import or to an instance that has left the configuration, and no key to a deposed object.
import type { State } from '../../state/model';
import { unique } from '../../support/collections';
import { listOf } from '../../support/words';
import type { PlanRun } from '../proxy/run-plan';
import { type AnyCall, priorObject, storedObjectsIn } from './calls';

interface Subject {
  readonly address: string;
  readonly detail?: string;
}

/** Returns a function that finds the instance behind a call. `given` is the address that Terraform gave, if any. */
export function subjectFinder(run: PlanRun, state: State): (call: AnyCall, given: string | undefined) => Subject {
  const hasDeposed = state.resources.some(({ instances }) => instances.some(({ deposed }) => deposed));
  const moved = new Map(run.changes.map(({ previousAddress, address }) => [previousAddress, address]));

  function storedIn(call: AnyCall): { address: string; deposed?: string }[] {
    return storedObjectsIn(call, state).map(({ address, deposed }) => ({
      address: moved.get(address) ?? address,
      deposed,
    }));
  }

  function at(address: string, call: AnyCall): Subject {
    const stored = hasDeposed ? storedIn(call) : [];
    // A plan that failed does not list every move.
    const [only, ...others] = stored.length > 1 ? stored.filter((one) => one.address === address) : stored;
    const isDeposed = only?.deposed && others.length === 0;
    return { address, ...(isDeposed && { detail: `It is the deposed object ${only.deposed}.` }) };
  }

  function candidatesFor(call: AnyCall): string[] {
    const id = priorObject(call)?.id;
    const type = 'type' in call.request && call.request.type;
    const refreshed = unique(
      (run.refreshes ?? []).filter((one) => id && one.id === id && one.type === type).map(({ address }) => address),
    );
    const stored = unique(storedIn(call).map(({ address }) => address));
    if (refreshed.length === 1 && call.method === 'ReadResource') return refreshed;
    return stored.length > 0 ? stored : refreshed;
  }

  return (call, given) => {
    if (given) return at(given, call);
    if (call.method === 'ImportResourceState') {
      return { address: '', detail: `It is an \`import\` block for ${call.request.type}.` };
    }
    const candidates = candidatesFor(call);
    if (candidates.length > 1) {
      return { address: '', detail: `It is one of ${listOf(candidates)}, which look the same.` };
    }
    return candidates[0] ? at(candidates[0], call) : { address: '' };
  };
}
