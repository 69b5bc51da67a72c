import type { Write } from '../repair/commit';
import { describeError } from '../support/errors';
import { LeftUnfinished, stopWork } from '../support/interruption';
import { oneLine } from '../support/quote';
import { complain, tell } from './console';

const SIGNALS = { SIGHUP: 1, SIGINT: 2, SIGTERM: 15 };

const writes: Write[] = [];
let stopping: Promise<never> | undefined;

export const recordWrite = (write: Write): void => void writes.push(write);

/** Lets a write under way finish and release its lock, and says what was written. Exiting runs the clean-ups. */
export function stop(status: number): Promise<never> {
  stopping ??= stopWork().then((errors) => {
    for (const error of errors) complain(describeError(error));
    const nothing = errors.some((error) => error instanceof LeftUnfinished) ? 'Nothing else' : 'Nothing';
    complain(`interrupted. ${writes.length > 0 ? 'These states were written:' : `${nothing} was written.`}`);
    if (writes.length > 0) tell(writes.map(({ source, backup }) => oneLine(`  ${source} (backup: ${backup})`)));
    return process.exit(status);
  });
  return stopping;
}

/** Never resolves once a signal has come, so that an interrupted command gives no report and no ordinary status. */
export const unlessStopping = async (): Promise<void> => stopping;

export function handleSignals(): void {
  for (const [signal, number] of Object.entries(SIGNALS)) process.on(signal, () => stop(128 + number));
}
