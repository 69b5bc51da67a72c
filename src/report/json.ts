// The JSON report in pieces. With a finding in every instance, its text can be larger than the state.
import type { Finding, Report } from '../diagnose/report';

const FINDINGS_AT_ONCE = 50;
/** Marks where a long list was taken out. No string can hold it, since a line break in a string is escaped. */
const PLACEHOLDER = /(?<=^ {6}"(?:findings|patched)": )0(?=,?$)/m;
const LIST_LINE = '\n      ';
const FINDING_LINE = `${LIST_LINE}  `;
const MEMBER_LINE = `${FINDING_LINE}  `;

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
  const outline = JSON.stringify({ ...report, targets }, null, 2).split(PLACEHOLDER);
  const encode = findingEncoder();
  for (const [index, list] of lists.entries()) {
    yield `${outline[index]}[`;
    for (let start = 0; start < list.length; start += FINDINGS_AT_ONCE) {
      let text = '';
      for (const finding of list.slice(start, start + FINDINGS_AT_ONCE))
        text += `${start > 0 || text ? ',' : ''}${FINDING_LINE}${encode(finding)}`;
      yield text;
    }
    yield `${LIST_LINE}]`;
  }
  yield `${outline.at(-1)}\n`;
}

/** Most members are the same as in the finding before. Encoding only the others saves an eighth of such a check. */
function findingEncoder(): (finding: Finding) => string {
  const last = new Map<string, { readonly value: unknown; readonly text: string }>();
  return (finding) => {
    let text = '';
    for (const key in finding) {
      const value = finding[key as keyof Finding];
      if (value === undefined) continue;
      let member = last.get(key);
      if (member?.value !== value) {
        member = { value, text: memberText(key, value) };
        last.set(key, member);
      }
      text += text ? member.text : `{${member.text.slice(1)}`;
    }
    return `${text}${FINDING_LINE}}`;
  };
}

function memberText(key: string, value: unknown): string {
  const json =
    typeof value === 'object' ? JSON.stringify(value, null, 2).replaceAll('\n', MEMBER_LINE) : JSON.stringify(value);
  // `+` would give a tree of strings, which V8 walks again each time that it is copied.
  return [',', MEMBER_LINE, '"', key, '": ', json].join('');
}
