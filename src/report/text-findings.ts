import type { Finding, Severity } from '../diagnose/report';
import type { TargetIdentity } from '../roots/target';
import { groupBy, unique } from '../support/collections';
import { oneLine } from '../support/quote';
import { sentences } from '../support/words';
import { detailsOf, type FindingGroup, LABELS, snippetsOf, subjectOf, type TargetFinding } from './groups';
import { type NoteLine, noteLinesOf } from './notes';
import { nameOf } from './target-name';
import { capped, indented, type Look, type Style, wrap } from './terminal';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'cyan' };
export const MOST_ADDRESSES = 8;
const MOST_SNIPPETS = 2;
const MOST_NOTES = 7;

export function heading({ severity, title, rule }: Finding, { paint }: Look): string {
  return `${paint(STYLES[severity], `${LABELS[severity]}:`)} ${paint('bold', oneLine(title))} ${paint('dim', `[${oneLine(rule)}]`)}`;
}

export function addressLine(
  { target, finding }: { target: TargetIdentity; finding: Finding },
  withRoot: boolean,
  { paint }: Look,
): string {
  const details = detailsOf(finding);
  const root = withRoot ? `${oneLine(nameOf(target))}: ` : '';
  // "::" at the start of a line is a command to GitHub Actions.
  if (!finding.address && details) return `  - ${root}${details}`;
  return `  - ${root}${subjectOf(finding)}${details && `  ${paint('dim', details)}`}`;
}

export function groupBlock(
  { first, members }: FindingGroup,
  { isFleet, withAdvice }: { isFleet: boolean; withAdvice: boolean },
  look: Look,
): string[] {
  const snippets = snippetsOf(members, isFleet);
  const providerOutputs = unique(members.flatMap(({ finding }) => finding.providerOutput ?? []));
  const fixable = members.flatMap(({ finding }) => finding.fix ?? []);
  const patches = [...groupBy(fixable, ({ safety }) => safety)].map(([safety, fixes]) => {
    const command = `tfdoctor fix${first.severity === 'info' ? ` --only ${first.rule}` : ''}`;
    return sentences(
      `Patch (${safety}${fixes.length < members.length ? `, for ${fixes.length} of them` : ''}): ${fixes[0].summary}.`,
      fixes[0].risk,
      safety === 'safe' ? `\`${command}\` offers it.` : `\`${command}\` asks first; with --yes it needs --unsafe.`,
    );
  });
  return [
    heading(first, look),
    ...capped(members, MOST_ADDRESSES, look, (member) => addressLine(member, isFleet, look)),
    '',
    ...wrap(first.message, look),
    ...(withAdvice ? wrap(`What to do: ${first.advice}`, look) : []),
    ...capped(snippets, MOST_SNIPPETS, look, (snippet) => indented(snippet)),
    ...capped(providerOutputs, 1, look, (said) => indented(said, '  | ')),
    ...patches.flatMap((patch) => wrap(patch, look)),
    ...(first.link ? [`  ${look.paint('dim', oneLine(first.link))}`] : []),
  ];
}

export function noteLines(findings: readonly TargetFinding[], isFleet: boolean, look: Look): string[] {
  const { urgent, others } = noteLinesOf(findings, isFleet);
  const line = ({ first, about }: NoteLine): string => `${heading(first, look)} ${about}`;
  return [...urgent.map(line), ...capped(others, MOST_NOTES, look, line)];
}
