// The terminal, for all commands.
import { fstatSync, writeSync } from 'node:fs';
import { styleText } from 'node:util';
import { type Look, PLAIN } from '../report/terminal';
import { remember } from '../support/collections';
import { codeOf } from '../support/errors';
import { oneLine, printable } from '../support/quote';

// Loading node:tty and the standard streams adds a tenth to a small check, so a pipe or a file is written without them.
const terminals = new Map<number, boolean>();

const isatty = (descriptor: number): boolean =>
  remember(
    terminals,
    descriptor,
    () => fstatSync(descriptor).isCharacterDevice() && require('node:tty').isatty(descriptor),
  );

const streamOf = (descriptor: 1 | 2): NodeJS.WriteStream => (descriptor === 1 ? process.stdout : process.stderr);

export const hasTerminal = (): boolean => isatty(0) && isatty(2);

export function lookOf(descriptor: 1 | 2, verbose = false): Look {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isTerminal = isatty(descriptor);
  const hasColour = FORCE_COLOR ? FORCE_COLOR !== '0' : isTerminal && !NO_COLOR && TERM !== 'dumb';
  const columns = isTerminal && streamOf(descriptor).columns;
  return {
    width: Math.min(columns || PLAIN.width, 120),
    verbose,
    paint: hasColour ? (style, text) => styleText(style, text, { validateStream: false }) : PLAIN.paint,
  };
}

const streamed = new Set<number>();

export const hasPendingOutput = (): boolean => streamed.size > 0;

/** A closed pipe, as after `| head`, is not an error. The exit status must still say what was found. */
function onWriteError(error: unknown): void {
  if (codeOf(error) !== 'EPIPE') process.exitCode = 1;
}

function write(descriptor: 1 | 2, text: string): void {
  let rest = Buffer.from(text);
  try {
    while (rest.length > 0 && !streamed.has(descriptor) && !isatty(descriptor))
      rest = rest.subarray(writeSync(descriptor, rest));
  } catch (error) {
    // If a non-blocking pipe is full, the rest goes to the stream, which can wait.
    if (codeOf(error) !== 'EAGAIN') {
      onWriteError(error);
      return;
    }
  }
  if (rest.length === 0) return;
  if (!streamed.has(descriptor)) streamOf(descriptor).on('error', onWriteError);
  streamed.add(descriptor);
  streamOf(descriptor).write(rest);
}

let isShowingProgress = false;

export function showProgress(status: string): void {
  if (!isatty(2)) return;
  write(2, `\r\x1b[K${oneLine(status).slice(0, (process.stderr.columns || 80) - 1)}`);
  isShowingProgress = status !== '';
}

function clearProgress(): void {
  if (isShowingProgress) showProgress('');
}

export function print(text: string): void {
  clearProgress();
  write(1, text);
}

/** Writes to standard error, so that prompts and remarks stay out of the report. */
export function tell(lines: readonly string[]): void {
  clearProgress();
  write(2, `${lines.join('\n')}\n`);
}

export const complain = (message: string): void =>
  tell([`${lookOf(2).paint('red', 'tfdoctor:')} ${printable(message).replaceAll('\n', '\n  | ')}`]);

export async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  return Buffer.concat(chunks);
}
