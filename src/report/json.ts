// The JSON report in pieces. With a finding in every instance, its text can be larger than the state.
import type { Finding, Report } from '../diagnose/report';

const FINDINGS_AT_ONCE = 100;
/** Marks where a long list was taken out. No string can hold it, since a line break in a string is escaped. */
const LIST_PLACEHOLDER = /(?<=^ {6}"(?:findings|patched)": )0(?=,?$)/m;
/** The same for a member of a finding. */
const MEMBER_PLACEHOLDER = /(?<=^ {10}"\w+": )0(?=,?$)/m;
const BRACKETS = { opening: '[\n  [\n    [\n      ['.length, closing: '\n      ]\n    ]\n  ]\n]'.length };
const NEEDS_NO_ESCAPE = /^[ !#-[\]-~]*$/;

/** Joined, the pieces are what `JSON.stringify(report, null, 2)` gives. */
export function* jsonPieces(report: Report): Generator<string> {
  const lists: (readonly Finding[])[] = [];
  const targets = report.targets.map((target) =>
    Object.fromEntries(
      Object.entries(target).map(([key, value]) => {
        const isLong = (key === 'findings' || key === 'patched') && value?.length > FINDINGS_AT_ONCE;
        if (isLong) lists.push(value);
        return [key, isLong ? 0 : value];
      }),
    ),
  );
  const outline = JSON.stringify({ ...report, targets }, null, 2).split(LIST_PLACEHOLDER);
  for (const [index, list] of lists.entries()) {
    yield `${outline[index]}[`;
    for (let start = 0; start < list.length; start += FINDINGS_AT_ONCE) {
      const findings = list.slice(start, start + FINDINGS_AT_ONCE);
      yield (start > 0 ? ',' : '') + (fromTemplate(findings) ?? encode(findings));
    }
    yield '\n      ]';
  }
  yield `${outline.at(-1)}\n`;
}

/** Nested as deep as in the report, the findings get its indentation. */
const encode = (findings: readonly object[]): string =>
  JSON.stringify([[[findings]]], null, 2).slice(BRACKETS.opening, -BRACKETS.closing);

/**
 * Findings of one kind differ only in a few texts, such as the address. Encoding the rest once saves a tenth of a check
 * that finds one in every instance. Undefined if they differ in anything else.
 */
function fromTemplate(findings: readonly Finding[]): string | undefined {
  const first = findings[0] as Finding;
  const keys = Object.keys(first) as (keyof Finding)[];
  const varies = keys.map(() => false);
  for (const finding of findings) {
    let index = 0;
    for (const key in finding) {
      if (key !== keys[index]) return undefined;
      const value = finding[key];
      if (!varies[index] && value !== first[key]) varies[index] = true;
      if (varies[index++] && typeof value !== 'string') return undefined;
    }
    if (index < keys.length) return undefined;
  }
  const holes = keys.filter((_, index) => varies[index]);
  const parts = encode([{ ...first, ...Object.fromEntries(holes.map((key) => [key, 0])) }]).split(MEMBER_PLACEHOLDER);
  if (parts.length !== holes.length + 1 || holes.some((key) => typeof first[key] !== 'string')) return undefined;
  let text = '';
  for (const finding of findings) {
    text += text ? `,${parts[0]}` : parts[0];
    for (let hole = 0; hole < holes.length; hole++)
      text += quoted(finding[holes[hole] as keyof Finding] as string) + parts[hole + 1];
  }
  return text;
}

const quoted = (text: string): string => (NEEDS_NO_ESCAPE.test(text) ? `"${text}"` : JSON.stringify(text));
