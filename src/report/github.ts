// Workflow commands, which GitHub Actions shows as annotations.
import type { Report, Severity } from '../diagnose/report';
import { groupBy } from '../support/collections';
import { oneLine, printable } from '../support/quote';
import { listOf } from '../support/words';
import { findingsOf, groupFindings, locationOf, subjectOf } from './groups';
import { closingLine, errorsOf } from './summary';

const COMMANDS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'notice' };

const escapeData = (text: string): string => printable(text).replace(/[%\n]/g, encodeURIComponent);
const escapeProperty = (text: string): string => escapeData(text).replace(/[:,]/g, encodeURIComponent);

/** A step shows only ten annotations of each level, so findings are grouped by rule and line. */
export function renderGithub(report: Report): string {
  const annotations = groupFindings(findingsOf(report)).flatMap(({ first, members }) =>
    [...groupBy(members, (member) => JSON.stringify([member.target.source, locationOf(member)])).values()].map(
      (here) => {
        const { file, line } = locationOf(here[0]);
        const subjects = listOf(
          here.map(({ finding }) => subjectOf(finding)),
          10,
        );
        const text = `${subjects} in ${oneLine(here[0].target.source)}\n${first.message}\n${first.advice}`;
        const title = escapeProperty(`${first.title} [${first.rule}]`);
        return `::${COMMANDS[first.severity]} file=${escapeProperty(file)},line=${line},title=${title}::${escapeData(text)}`;
      },
    ),
  );
  return [
    ...errorsOf(report).map((error) => `::error title=tfdoctor could not run::${escapeData(error)}`),
    ...annotations,
    ...(report.notices ?? []).map((notice) => `::notice title=tfdoctor::${escapeData(notice)}`),
    `tfdoctor: ${closingLine(report)}\n`,
  ].join('\n');
}
