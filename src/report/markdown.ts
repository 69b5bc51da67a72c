// The Markdown report, for a pull request comment or a step summary.
import type { Report } from '../diagnose/report';
import { groupBy } from '../support/collections';
import { count, listOf } from '../support/words';
import {
  detailsOf,
  type FindingGroup,
  findingsOf,
  groupFindings,
  LABELS,
  omissionsOf,
  snippetsOf,
  subjectOf,
  type TargetFinding,
} from './groups';
import { codeBlock, codeSpan, prose } from './markdown-text';
import { type NoteLine, noteLinesOf } from './notes';
import { type Runbook, runbooksOf, verdictRows, WHEN_HEADINGS } from './runbook';
import { closingLine, errorsOf, waysOf } from './summary';
import { nameOf } from './target-name';
import type { Look } from './terminal';

/** Bitbucket Server's comments hold 32,768 characters and GitHub's 65,536. A step summary holds 1 MiB. */
const MOST_BYTES = { comment: 32_000, summary: 1_000_000 };
const MOST_ADDRESSES = 20;
const MOST_ROWS = 100;
const MOST_NOTES = 7;

export function renderMarkdown(report: Report, { verbose }: Look): string {
  const closing = `${prose(closingLine(report).slice(0, 4000))}\n`;
  const room = MOST_BYTES[verbose ? 'summary' : 'comment'] - Buffer.byteLength(closing) - 200;
  const sizeOf = (block: string): number => Buffer.byteLength(block) + 2;
  let blocks = sections(report, verbose ? 2000 : MOST_ADDRESSES, verbose);
  if (sizeOf(blocks.join('\n\n')) > room) blocks = sections(report, 3, verbose, true);
  let used = 0;
  const shown = blocks.filter((block) => {
    const fits = used + sizeOf(block) <= room;
    if (fits) used += sizeOf(block);
    return fits;
  });
  const left = blocks.length - shown.length;
  const rest = left > 0 ? [`${count(left, 'more section')} did not fit. The JSON report has them all.`] : [];
  return [...shown, ...rest, closing].join('\n\n');
}

function sections(report: Report, most: number, verbose: boolean, isTight = false): string[] {
  const isFleet = report.targets.length > 1;
  const groups = groupFindings(findingsOf(report));
  const inFull = groups.filter(({ first }) => verbose || first.severity !== 'info');
  const { urgent, others } = noteLinesOf(verbose ? [] : findingsOf(report), isFleet);
  const ways = waysOf(report, verbose);
  const patched = [...groupBy(findingsOf(report, 'patched'), ({ target }) => Boolean(target.written))];
  return [
    verdictTable(report, verbose),
    ...errorsOf(report).map((error) => `**Could not run:**\n\n${codeBlock(error.slice(0, 2000))}`),
    ...runbooksOf(report).map((runbook) => stepsSection(runbook, isFleet)),
    ...inFull.map((group) => findingSection(group, most, isTight ? most : Infinity, isFleet)),
    list([...urgent, ...others], urgent.length + MOST_NOTES, noteItem),
    ...patched.map(
      ([isWritten, those]) => `${isWritten ? 'Patched' : 'Would patch'} ${count(those.length, 'finding')}.`,
    ),
    ways.length > 0 ? `### The way through\n\n${list(ways, Infinity, prose)}` : '',
    ...omissionsOf(report, isFleet).map(({ reason, subjects }) =>
      `**Not checked:** ${prose(reason)}\n\n${list(subjects, 3, codeSpan)}`.trim(),
    ),
    ...(report.notices ?? []).map((notice) => `> ${prose(notice)}`),
  ].filter(Boolean);
}

const noteItem = ({ first, about }: NoteLine): string =>
  `Note: ${prose(first.title)} (${codeSpan(first.rule)}): ${codeSpan(about)}`;

function list<T>(items: readonly T[], most: number, render: (item: T) => string): string {
  const rest = items.length - most;
  return [...items.slice(0, most).map(render), ...(rest > 0 ? [`and ${rest} more`] : [])]
    .map((text) => `- ${text}`)
    .join('\n');
}

function verdictTable(report: Report, verbose: boolean): string {
  const rows = verdictRows(report, verbose);
  if (rows.length === 0) return '';
  // In a table a bar ends the cell, even inside a code span.
  const cell = (text: string): string => prose(text.replaceAll('`', "'"));
  const shown = verbose ? rows : rows.slice(0, MOST_ROWS);
  return [
    '| Verdict | Root | Why |\n|---|---|---|',
    ...shown.map(({ verdict, roots, reason }) => `| **${verdict}** | ${cell(roots)} | ${cell(reason)} |`),
    ...(shown.length < rows.length ? [`| | and ${rows.length - shown.length} more | |`] : []),
  ].join('\n');
}

function stepsSection({ roots, steps }: Runbook, isFleet: boolean): string {
  const hasMerge = steps.some(({ when }) => when === 'after');
  const items = steps.flatMap(({ when, text, commands }, index) => {
    const number = `${index + 1}. `;
    const block = commands.length > 0 ? `\n${codeBlock(commands.join('\n'))}` : '';
    return [
      ...(hasMerge && when !== steps[index - 1]?.when ? [`**${WHEN_HEADINGS[when]}**`] : []),
      number + (prose(text) + block).replaceAll('\n', `\n${' '.repeat(number.length)}`),
    ];
  });
  return [`### Steps${isFleet ? ` for ${listOf(roots.map(codeSpan), 6)}` : ''}`, ...items].join('\n\n');
}

/** Markdown's escapes do not work inside an HTML tag. */
const html = (text: string): string => prose(text.replace(/[^\w ,./:()'-]/g, ' ')).replaceAll('\\', '');

function findingSection(
  { first, members }: FindingGroup,
  most: number,
  mostSnippets: number,
  isFleet: boolean,
): string {
  const snippets = snippetsOf(members, isFleet);
  const example = members.find(({ finding }) => finding.fix)?.finding;
  const title = `<b>${LABELS[first.severity]}:</b> ${html(first.title)} (<code>${html(first.rule)}</code>)`;
  const parts = [
    `<details><summary>${title}</summary>`,
    list(members, most, (member) => item(member, isFleet)),
    prose(first.message),
    `**What to do:** ${prose(first.advice)}`,
    snippets.length > 0 && codeBlock(snippets.slice(0, mostSnippets).join('\n\n')),
    snippets.length > mostSnippets && `${count(snippets.length - mostSnippets, 'more snippet')} did not fit.`,
    example?.fix &&
      `**Patch (${example.fix.safety}):** ${prose(`${example.fix.summary}. ${example.fix.risk ?? ''}`.trim())}`,
    example?.fix?.preview?.length && codeBlock([subjectOf(example), ...example.fix.preview].join('\n')),
    first.link && /^https?:\/\/[^\s<>]+$/.test(first.link) && `<${first.link}>`,
    '</details>',
  ];
  return parts.filter(Boolean).join('\n\n');
}

function item({ target, finding }: TargetFinding, withRoot: boolean): string {
  const details = detailsOf(finding);
  return `${codeSpan(subjectOf(finding))}${withRoot ? ` in ${codeSpan(nameOf(target))}` : ''}${details && `: ${codeSpan(details)}`}`;
}
