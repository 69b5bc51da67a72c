// The one loop over roots. Whatever goes wrong in one root, the others still get their turn.

import { statSync } from 'node:fs';
import type { AccessOptions } from '../roots/access';
import type { Repositories } from '../roots/repository';
import type { Root } from '../roots/root';
import { openRoot } from '../roots/stores';
import { identify, type Target, type TargetIdentity } from '../roots/target';
import type { Store } from '../store/store';
import { mapLimited, sizeLimiter } from '../support/concurrency';
import { describeError, orElse } from '../support/errors';
import { letSignalsIn } from '../support/interruption';

export interface PaceOptions {
  /** How many roots to work on at once. Default 8. */
  readonly concurrency?: number;
  /** Called with a short description of what is under way. */
  readonly onProgress?: (status: string) => void;
}

export interface RootLoop<T> extends PaceOptions {
  readonly roots: readonly Root[];
  readonly repositories: Repositories;
  readonly access: AccessOptions;
  /** Called for each state of each root. */
  work(target: Target): Promise<T>;
  /** Builds the result for a state, or a whole root, that failed. */
  failed(identity: TargetIdentity, error: string): T;
  /** Set this to keep the stores open after the loop. It is given the function that closes them. */
  keepOpen?(close: () => void): void;
}

/** Of local states. The size of a remote one is not known until it has been read. */
const MOST_BYTES_AT_ONCE = 100e6;

const sizeOf = ({ file }: Store): number => (file ? orElse(0, () => statSync(file).size) : 0);

/** The results come in the order of the roots. */
export async function eachRoot<T>(loop: RootLoop<T>): Promise<T[]> {
  const { roots, concurrency = 8, onProgress } = loop;
  const whenItFits = sizeLimiter(MOST_BYTES_AT_ONCE);
  const work = (target: Target): Promise<T> => whenItFits(sizeOf(target.store), () => loop.work(target));
  let done = 0;
  const results = await mapLimited(roots, concurrency, async (root) => {
    if (done > 0) await letSignalsIn();
    const results = await inRoot(root, { ...loop, work });
    done++;
    if (roots.length > 1) onProgress?.(`${done} of ${roots.length} roots`);
    return results;
  });
  return results.flat() as T[];
}

async function inRoot<T>(root: Root, { repositories, access, work, failed, keepOpen }: RootLoop<T>): Promise<T[]> {
  const failure = (error: unknown, store?: Store): T => {
    const identity = identify(root, store, repositories);
    return failed(
      identity,
      describeError(error).replace(/^internal error/, (text) => `${identity.source}: ${text}`),
    );
  };
  const results: T[] = [];
  try {
    const { stores, unit, close } = await openRoot(root, access);
    if (close) keepOpen?.(close);
    for (const store of stores) {
      try {
        const identity = identify(root, store, repositories);
        results.push(await work({ root: { ...root, unit }, store, identity, isOneOfSeveral: stores.length > 1 }));
      } catch (error) {
        results.push(failure(error, store));
      }
    }
    if (!keepOpen) close?.();
  } catch (error) {
    results.push(failure(error));
  }
  return results;
}
