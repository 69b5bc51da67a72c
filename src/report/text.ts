import type { Finding, Report, Severity } from '../diagnose/report';
import { groupBy, unique } from '../support/collections';
import { oneLine } from '../support/quote';
import { count, sentences } from '../support/words';
import {
  type FindingGroup,
  findingsOf,
  groupFindings,
  LABELS,
  particularsOf,
  subjectOf,
  type TargetFinding,
} from './groups';
import { closingLine, describeTarget, waysOf } from './summary';
import { indented, type Look, type Style, wrap } from './terminal';

const STYLES: Record<Severity, Style> = { error: 'red', warning: 'yellow', info: 'cyan' };
const MOST_ADDRESSES = 8;
const MOST_SNIPPETS = 2;

/** Errors are not in it: they go to standard error. */
export function renderText(report: Report, look: Look): string {
  const line = (member: TargetFinding): string => addressLine(member, report.targets.length > 1, look);
  const ways = waysOf(report);
  const blocks = [
    ...groupFindings(findingsOf(report)).map((group) => groupBlock(group, line, look)),
    ...patchedBlocks(report, line, look),
    ways.length > 0 ? [look.paint('bold', 'The way through'), ...ways.flatMap((way) => wrap(way, look))] : [],
    remoteStatesBlock(report, look),
    notReplayedBlock(report, look),
    (report.notices ?? []).flatMap((notice) => wrap(notice, look, '')),
    [closingLine(report)],
  ];
  return `${blocks.flatMap((block) => (block.length > 0 ? block.join('\n') : [])).join('\n\n')}\n`;
}

export function heading({ severity, title, rule }: Finding, { paint }: Look): string {
  return `${paint(STYLES[severity], `${LABELS[severity]}:`)} ${paint('bold', oneLine(title))} ${paint('dim', `[${oneLine(rule)}]`)}`;
}

export function addressLine(
  { target, finding }: { target: { source: string }; finding: Finding },
  withSource: boolean,
  { paint }: Look,
): string {
  const particulars = particularsOf(finding);
  const source = withSource ? `${oneLine(target.source)}: ` : '';
  // "::" at the start of a line is a command to GitHub Actions.
  if (!finding.address && particulars) return `  - ${source}${particulars}`;
  return `  - ${source}${subjectOf(finding)}${particulars && `  ${paint('dim', particulars)}`}`;
}

function capped<T>(items: readonly T[], most: number, look: Look, render: (item: T) => string | string[]): string[] {
  const shown = look.verbose || items.length <= most + 1 ? items : items.slice(0, most);
  const rest = items.length - shown.length;
  return [...shown.flatMap(render), ...(rest > 0 ? [`  and ${rest} more (--verbose lists all)`] : [])];
}

function groupBlock({ first, members }: FindingGroup, line: (member: TargetFinding) => string, look: Look): string[] {
  const snippets = unique(members.flatMap(({ finding }) => finding.snippet ?? []));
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
    ...capped(members, first.severity === 'info' ? 3 : MOST_ADDRESSES, look, line),
    '',
    ...wrap(first.message, look),
    ...wrap(`What to do: ${first.advice}`, look),
    ...capped(snippets, MOST_SNIPPETS, look, (snippet) => indented(snippet)),
    ...capped(unique(members.flatMap(({ finding }) => finding.providerOutput ?? [])), 1, look, (said) =>
      indented(said, '  | '),
    ),
    ...patches.flatMap((patch) => wrap(patch, look)),
    ...(first.link ? [`  ${look.paint('dim', oneLine(first.link))}`] : []),
  ];
}

function patchedBlocks(report: Report, line: (member: TargetFinding) => string, look: Look): string[][] {
  const byPatch = groupBy(
    findingsOf(report, 'patched'),
    ({ target, finding }) => `${target.written} ${finding.fix?.safety} ${finding.rule}`,
  );
  const blocks = [...byPatch.values()].map((members) => {
    const { rule, fix } = members[0].finding;
    const verb = members[0].target.written ? 'Patched' : 'Would patch';
    return [
      `${look.paint('green', `${verb} (${fix?.safety}):`)} ${oneLine(fix?.summary ?? '')} ${look.paint('dim', `[${oneLine(rule)}]`)}`,
      ...capped(members, MOST_ADDRESSES, look, (member) => [
        line(member),
        ...(member.finding.fix?.preview ?? []).map((change) => `      ${oneLine(change)}`),
      ]),
    ];
  });
  const written = report.targets.filter(({ backup }) => backup);
  if (written.length === 0) return blocks;
  const writes = capped(written, MOST_ADDRESSES, look, (target) => [
    `Wrote ${describeTarget(target)}.`,
    `  Backup: ${oneLine(target.backup ?? '')}`,
  ]);
  return [...blocks, [...writes, 'Saved plans are now stale: plan again. `tfdoctor restore` undoes the repair.']];
}

/** With one target, the closing line says this. */
function remoteStatesBlock({ targets }: Report, look: Look): string[] {
  const remote = targets.length > 1 ? targets.filter(({ backend, findings }) => backend && findings.length > 0) : [];
  const lines = capped(remote, MOST_ADDRESSES, look, (target) => `  - ${describeTarget(target)}`);
  return lines.length > 0 ? [look.paint('bold', 'Where those states are'), ...lines] : [];
}

function notReplayedBlock(report: Report, look: Look): string[] {
  const left = report.targets.flatMap(({ coverage }) =>
    coverage.providers.flatMap(({ replay }) => replay?.notReplayed ?? []),
  );
  return [...groupBy(left, ({ reason }) => reason)].flatMap(([reason, instances]) => [
    `${look.paint('bold', 'Not checked by replay:')} ${count(instances.length, 'instance')}, because ${oneLine(reason)}`,
    ...capped(instances, 3, look, ({ address }) => `  - ${oneLine(address)}`),
  ]);
}
