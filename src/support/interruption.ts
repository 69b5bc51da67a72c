// Lets the process stop at any time without tearing a write or leaving a lock behind.
import { DoctorError } from './errors';

const underWay = new Set<Promise<unknown>>();
const unfinished: Error[] = [];
const stopping = new AbortController();

/** For uninterrupted work that can end early and cleanly. */
export const stopSignal = stopping.signal;

export class Interrupted extends DoctorError {
  constructor() {
    super('interrupted. Nothing more was written.');
  }
}

/** Work that left something for the user to put right, such as a write that failed halfway or a lock that stays. */
export class LeftUnfinished extends DoctorError {}

/** For the last moment at which work can still be given up. */
export function giveUpIfStopping(): void {
  if (stopSignal.aborted) throw new Interrupted();
}

/** Runs work that a stop must wait for, such as everything between taking a lock and releasing it. */
export async function uninterrupted<T>(work: () => Promise<T>): Promise<T> {
  giveUpIfStopping();
  const result = work().catch((error) => {
    if (error instanceof LeftUnfinished) unfinished.push(error);
    throw error;
  });
  underWay.add(result);
  return result.finally(() => underWay.delete(result));
}

/**
 * Starts no more uninterrupted work, and waits for what is under way. Returns the errors that it ended with,
 * and what earlier work left unfinished, since there will be no report to say so.
 */
export async function stopWork(): Promise<Error[]> {
  stopping.abort();
  const results = await Promise.allSettled(underWay);
  const errors = results.flatMap((result) =>
    result.status === 'rejected' && !(result.reason instanceof Interrupted) ? result.reason : [],
  );
  return [...new Set([...unfinished, ...errors])];
}

/** Work that only awaits promises never lets a signal's handler run. */
export const letSignalsIn = (): Promise<void> => new Promise(setImmediate);
