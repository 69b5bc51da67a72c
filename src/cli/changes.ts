// Shows how two states differ, for `diff`, `edit` and `restore`.
import type { StateChange } from '../repair/changes';
import type { Look, Style } from '../report/terminal';
import { objectName } from '../state/selection';
import { oneLine } from '../support/quote';

const MARKS: Record<StateChange['change'], [mark: string, style: Style]> = {
  added: ['+', 'green'],
  removed: ['-', 'red'],
  changed: ['~', 'yellow'],
};

export const changeLines = (changes: readonly StateChange[], look: Look): string[] =>
  changes.flatMap((entry) => {
    const [mark, style] = MARKS[entry.change];
    const details = entry.preview.length > 0 ? entry.preview : entry.fields.map((field) => `~ ${field}`);
    return [
      look.paint(style, oneLine(`${mark} ${objectName(entry)}`)),
      ...details.map((line) => oneLine(`    ${line}`)),
    ];
  });

export function summaryOf(changes: readonly StateChange[]): string {
  const counts = Object.keys(MARKS).map((kind) => `${changes.filter(({ change }) => change === kind).length} ${kind}`);
  return `${counts.join(', ')}.`;
}
