import { printable } from '../support/quote';

export type Style = 'bold' | 'dim' | 'red' | 'yellow' | 'cyan' | 'green';

/** How text for people is laid out. */
export interface Look {
  readonly width: number;
  readonly verbose: boolean;
  paint(style: Style, text: string): string;
}

export const PLAIN: Look = { width: 100, verbose: false, paint: (_, text) => text };

export function wrap(text: string, { width }: Look, indent = '  '): string[] {
  const lines: string[] = [];
  for (const word of printable(text).split(/\s+/)) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + word.length < width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(indent + printable(word));
  }
  return lines;
}

export const indented = (text: string, indent = '    '): string[] =>
  printable(text)
    .split('\n')
    .map((line) => line && indent + line);

export function capped<T>(
  items: readonly T[],
  most: number,
  look: Look,
  render: (item: T) => string | string[],
): string[] {
  const shown = look.verbose || items.length <= most + 1 ? items : items.slice(0, most);
  const rest = items.length - shown.length;
  return [...shown.flatMap(render), ...(rest > 0 ? [`  and ${rest} more (--verbose lists all)`] : [])];
}
