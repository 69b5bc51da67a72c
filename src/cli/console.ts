// The terminal, for all commands.
import { isatty } from 'node:tty';
import { styleText } from 'node:util';
import { type Look, PLAIN } from '../report/terminal';
import { codeOf } from '../support/errors';
import { oneLine, printable } from '../support/quote';

export const hasTerminal = (): boolean => isatty(0) && isatty(2);

export function lookOf(descriptor: 1 | 2, verbose = false): Look {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const isTerminal = isatty(descriptor);
  const hasColour = FORCE_COLOR ? FORCE_COLOR !== '0' : isTerminal && !NO_COLOR && TERM !== 'dumb';
  const columns = isTerminal && (descriptor === 1 ? process.stdout : process.stderr).columns;
  return {
    width: Math.min(columns || PLAIN.width, 120),
    verbose,
    paint: hasColour ? (style, text) => styleText(style, text, { validateStream: false }) : PLAIN.paint,
  };
}

/** A reader that has gone, such as `head`, is no fault: the exit status must still tell what was found. */
function write(stream: NodeJS.WriteStream, text: string): void {
  if (stream.listenerCount('error') === 0) {
    stream.on('error', (error) => {
      if (codeOf(error) !== 'EPIPE') process.exitCode = 1;
    });
  }
  stream.write(text);
}

let isShowingProgress = false;

export function showProgress(status: string): void {
  if (!isatty(2)) return;
  write(process.stderr, `\r\x1b[K${oneLine(status).slice(0, (process.stderr.columns || 80) - 1)}`);
  isShowingProgress = status !== '';
}

function clearProgress(): void {
  if (isShowingProgress) showProgress('');
}

export function print(text: string): void {
  clearProgress();
  write(process.stdout, text);
}

/** For prompts and remarks, which must stay out of a report on standard output. */
export function tell(lines: readonly string[]): void {
  clearProgress();
  write(process.stderr, `${lines.join('\n')}\n`);
}

export const complain = (message: string): void =>
  tell([`${lookOf(2).paint('red', 'tfdoctor:')} ${printable(message).replaceAll('\n', '\n  | ')}`]);

export async function readInput(): Promise<Buffer> {
  const chunks: Buffer[] = [];
  for await (const chunk of process.stdin) chunks.push(chunk);
  return Buffer.concat(chunks);
}
