import type { Report } from '../diagnose/report';
import { groupBy } from '../support/collections';
import { oneLine } from '../support/quote';
import { findingsOf, groupFindings, omissionsOf } from './groups';
import { joinCommands, runbooksOf } from './runbook';
import { closingLine, describeTarget, waysOf } from './summary';
import { capped, type Look, wrap } from './terminal';
import { addressLine, groupBlock, MOST_ADDRESSES, noteLines } from './text-findings';
import { runbookBlock, verdictBlock } from './text-runbook';

const MOST_NOTICES = 4;

/** Leaves out the errors, which go to standard error. */
export function renderText(report: Report, look: Look): string {
  const isFleet = report.targets.length > 1;
  const findings = findingsOf(report);
  const groups = groupFindings(findings);
  const inFull = groups.filter(({ first }) => look.verbose || first.severity !== 'info');
  const runbooks = runbooksOf(report);
  const isInSteps = (advice: string): boolean =>
    runbooks.some(({ steps }) => steps.some(({ text }) => text.includes(advice)));
  const ways = waysOf(report, look.verbose);
  const blocks = [
    verdictBlock(report, look),
    ...runbooks.map((runbook) => runbookBlock(runbook, isFleet, look)),
    ...inFull.map((group) => groupBlock(group, { isFleet, withAdvice: !isInSteps(group.first.advice) }, look)),
    look.verbose ? [] : noteLines(findings, isFleet, look),
    ...patchedBlocks(report, isFleet, look),
    ways.length > 0 ? [look.paint('bold', 'The way through'), ...ways.flatMap((way) => wrap(way, look))] : [],
    remoteStatesBlock(report, look),
    omissionsBlock(report, isFleet, look),
    capped(
      report.notices ?? [],
      report.targets.some(({ patched }) => patched) ? Infinity : MOST_NOTICES,
      look,
      (notice) => wrap(notice, look, ''),
    ),
    [closingLine(report)],
  ];
  return `${blocks.flatMap((block) => (block.length > 0 ? block.join('\n') : [])).join('\n\n')}\n`;
}

function patchedBlocks(report: Report, isFleet: boolean, look: Look): string[][] {
  const byPatch = groupBy(
    findingsOf(report, 'patched'),
    ({ target, finding }) => `${target.written} ${finding.fix?.safety} ${finding.rule}`,
  );
  const blocks = [...byPatch.values()].map((members) => {
    const [{ target, finding }] = members;
    const verb = look.paint('green', `${target.written ? 'Patched' : 'Would patch'} (${finding.fix?.safety}):`);
    return [
      `${verb} ${oneLine(finding.fix?.summary ?? '')} ${look.paint('dim', `[${oneLine(finding.rule)}]`)}`,
      ...capped(members, MOST_ADDRESSES, look, (member) => [
        addressLine(member, isFleet, look),
        ...(member.finding.fix?.preview ?? []).map((change) => `      ${oneLine(change)}`),
      ]),
    ];
  });
  const writes = report.targets
    .filter(({ backup }) => backup)
    .flatMap((target) => [`Wrote ${describeTarget(target)}.`, `  Backup: ${oneLine(target.backup ?? '')}`]);
  if (writes.length === 0) return blocks;
  const undos = joinCommands(report.targets.flatMap(({ undo }) => undo ?? [])).map((undo) => `  ${oneLine(undo)}`);
  const last = `Saved plans are now stale: plan again.${undos.length > 0 ? ' To undo the repair:' : ''}`;
  return [...blocks, [...writes, last, ...undos]];
}

/** With only one target this is left out, because the closing line says the same. */
function remoteStatesBlock({ targets }: Report, look: Look): string[] {
  const remote = look.verbose && targets.length > 1 ? targets.filter(({ backend }) => backend) : [];
  const lines = remote.map((target) => `  - ${describeTarget(target)}`);
  return lines.length > 0 ? [look.paint('bold', 'Where the states are'), ...lines] : [];
}

function omissionsBlock(report: Report, isFleet: boolean, look: Look): string[] {
  return omissionsOf(report, isFleet).flatMap(({ reason, subjects }) => [
    `${look.paint('bold', 'Not checked:')} ${oneLine(reason)}`,
    ...capped(subjects, 3, look, (subject) => `  - ${oneLine(subject)}`),
  ]);
}
