// `--shrink`: sends a convicted call again with edited stored values, until one edit gets it past the crash.
import { firstError, type WireValue } from '../../provider/protocol';
import { encodeValue } from '../../provider/values';
import { parsePanic } from '../../support/go-panic';
import { giveUpIfStopping } from '../../support/interruption';
import { CallFailed } from '../proxy/crashes';
import { isNull } from '../proxy/stand-ins';
import { type AnyCall, priorObject, schemaOf } from './calls';
import { type Culprit, findCulprit, type Probe, withEdits } from './probes';
import type { Crash } from './watcher';

const MOST_PROBES = 40;
const MOST_PROBES_IN_ALL = 200;

/** `none` if no edit helped, and `unfinished` if a limit was reached first. */
export type Shrunk = Culprit | 'none' | 'unfinished';

class OutOfProbes extends Error {}

/** Leaves out the crashes that carry no stored object, and hangs, since each probe would cost a whole deadline. */
export async function shrinkAll(
  crashes: readonly Crash[],
  onProgress?: (status: string) => void,
): Promise<Map<Crash, Shrunk>> {
  const results = new Map<Crash, Shrunk>();
  let spent = 0;
  for (const crash of crashes) {
    const { call, failure } = crash;
    const [prior, type] = [priorObject(call), schemaOf(call)?.type];
    if (!prior || !type || failure.kind !== 'panic' || call.method === 'UpgradeResourceState') continue;
    onProgress?.(`Shrinking ${failure.address}`);
    const limit = Math.min(spent + MOST_PROBES, MOST_PROBES_IN_ALL);
    const probe: Probe = async (edits) => {
      giveUpIfStopping();
      if (spent >= limit) throw new OutOfProbes();
      spent++;
      try {
        return (await passesWith(call, encodeValue(withEdits(prior, edits), type))) ? 'passes' : 'other';
      } catch (error) {
        if (!(error instanceof CallFailed)) throw error;
        if (error.kind === 'abandoned') throw new OutOfProbes();
        return parsePanic(error.output)?.frames[0] === failure.frames?.[0] ? 'crashes' : 'other';
      }
    };
    try {
      results.set(crash, (await findCulprit(probe, prior, type)) ?? 'none');
    } catch (error) {
      if (!(error instanceof OutOfProbes)) throw error;
      results.set(crash, 'unfinished');
    }
  }
  return results;
}

/** A null reply means that the object is gone, and the plan would create it. That is no cure. */
async function passesWith(call: AnyCall, value: WireValue): Promise<boolean> {
  if (call.method === 'ReadResource') {
    const { diagnostics, state } = await call.forward({ ...call.request, state: value });
    return !firstError(diagnostics) && !isNull(state);
  }
  return (
    call.method === 'PlanResourceChange' &&
    !firstError((await call.forward({ ...call.request, prior: value })).diagnostics)
  );
}
