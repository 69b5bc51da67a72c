// For a pull request comment or a step summary.
import type { Report } from '../diagnose/report';
import { unique } from '../support/collections';
import { count } from '../support/words';
import {
  type FindingGroup,
  findingsOf,
  groupFindings,
  LABELS,
  particularsOf,
  subjectOf,
  type TargetFinding,
} from './groups';
import { codeBlock, codeSpan, prose } from './markdown-text';
import { closingLine, errorsOf, waysOf } from './summary';
import type { Look } from './terminal';

/** Bitbucket Server's comments hold 32,768 characters and GitHub's 65,536. A step summary holds 1 MiB. */
const MOST_BYTES = { comment: 32_000, summary: 1_000_000 };
const MOST_ADDRESSES = 20;

export function renderMarkdown(report: Report, { verbose }: Look): string {
  const closing = `${prose(closingLine(report).slice(0, 4000))}\n`;
  const ways = waysOf(report);
  const isDryRun = !report.targets.some(({ backup }) => backup);
  const patched = findingsOf(report, 'patched');
  const groups = groupFindings(findingsOf(report));
  const sections = (most: number): string[] => [
    ...errorsOf(report).map((error) => `**Could not run:**\n\n${codeBlock(error.slice(0, 2000))}`),
    ...groups.map((group) => section(group, most, report.targets.length > 1)),
    ...(patched.length > 0 ? [`${isDryRun ? 'Would patch' : 'Patched'} ${count(patched.length, 'finding')}.`] : []),
    ...(ways.length > 0 ? [`### The way through\n\n${ways.map((way) => `- ${prose(way)}`).join('\n')}`] : []),
    ...(report.notices ?? []).map((notice) => `> ${prose(notice)}`),
  ];
  const room = MOST_BYTES[verbose ? 'summary' : 'comment'] - Buffer.byteLength(closing) - 200;
  const fits = (blocks: string[]): boolean => Buffer.byteLength(blocks.join('\n\n')) <= room;
  let blocks = sections(verbose ? 2000 : MOST_ADDRESSES);
  if (!fits(blocks)) blocks = sections(3);
  const shown: string[] = [];
  for (const block of blocks) if (fits([...shown, block])) shown.push(block);
  const left = blocks.length - shown.length;
  return [
    ...shown,
    ...(left > 0 ? [`${count(left, 'more section')} did not fit. The JSON report has them all.`] : []),
    closing,
  ].join('\n\n');
}

function section({ first, members }: FindingGroup, most: number, withSource: boolean): string {
  const shown = members.slice(0, most);
  const rest = members.length - shown.length;
  const [snippet] = unique(shown.flatMap(({ finding }) => finding.snippet ?? []));
  const example = shown.find(({ finding }) => finding.fix)?.finding;
  const parts = [
    `### ${LABELS[first.severity]}: ${prose(first.title)} (${codeSpan(first.rule)})`,
    [...shown.map((member) => item(member, withSource)), ...(rest > 0 ? [`- and ${rest} more`] : [])].join('\n'),
    prose(first.message),
    `**What to do:** ${prose(first.advice)}`,
    snippet && codeBlock(snippet),
    example?.fix &&
      `**Patch (${example.fix.safety}):** ${prose(`${example.fix.summary}. ${example.fix.risk ?? ''}`.trim())}`,
    example?.fix?.preview?.length && codeBlock([subjectOf(example), ...example.fix.preview].join('\n')),
    first.link && /^https?:\/\/[^\s<>]+$/.test(first.link) && `<${first.link}>`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

function item({ target, finding }: TargetFinding, withSource: boolean): string {
  const particulars = particularsOf(finding);
  return `- ${codeSpan(subjectOf(finding))}${withSource ? ` in ${codeSpan(target.source)}` : ''}${particulars && `: ${codeSpan(particulars)}`}`;
}
