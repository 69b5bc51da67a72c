// The JSON report in pieces. With a finding in every instance, its text can be larger than the state.
import type { Report } from '../diagnose/report';

const FINDINGS_AT_ONCE = 100;
/** Marks where a long list was taken out. No string can hold it, since a line break in a string is escaped. */
const PLACEHOLDER = /(?<=^ {6}"(?:findings|patched)": )0(?=,?$)/m;
const BRACKETS = { opening: '[\n  [\n    [\n      ['.length, closing: '\n      ]\n    ]\n  ]\n]'.length };

/** Joined, the pieces are what `JSON.stringify(report, null, 2)` gives. */
export function* jsonPieces(report: Report): Generator<string> {
  const lists: (readonly unknown[])[] = [];
  const targets = report.targets.map((target) =>
    Object.fromEntries(
      Object.entries(target).map(([key, value]) => {
        const isLong = (key === 'findings' || key === 'patched') && value?.length > FINDINGS_AT_ONCE;
        if (isLong) lists.push(value);
        return [key, isLong ? 0 : value];
      }),
    ),
  );
  const outline = JSON.stringify({ ...report, targets }, null, 2).split(PLACEHOLDER);
  for (const [index, list] of lists.entries()) {
    yield `${outline[index]}[`;
    for (let start = 0; start < list.length; start += FINDINGS_AT_ONCE) {
      // Nested as deep as in the report, the findings get its indentation.
      const text = JSON.stringify([[[list.slice(start, start + FINDINGS_AT_ONCE)]]], null, 2);
      yield (start > 0 ? ',' : '') + text.slice(BRACKETS.opening, -BRACKETS.closing);
    }
    yield '\n      ]';
  }
  yield `${outline.at(-1)}\n`;
}
