// Lets the process stop at any time without leaving a half-written state or a held lock.
import { DoctorError } from './errors';

const underWay = new Set<Promise<unknown>>();
const unfinished: Error[] = [];
const stopping = new AbortController();

/** Lets uninterrupted work notice a stop, if it can end early and cleanly. */
export const stopSignal = stopping.signal;

export class Interrupted extends DoctorError {
  constructor() {
    super('interrupted. Nothing more was written.');
  }
}

/** A failure that the user has to clean up after, such as a half-finished write or a lock that was not released. */
export class LeftUnfinished extends DoctorError {}

/** Call this at the last point where the work can still be abandoned safely. */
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

/** Yields to the event loop. Signal handlers never run while the code only awaits promises. */
export const letSignalsIn = (): Promise<void> => new Promise(setImmediate);
