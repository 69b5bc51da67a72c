// SARIF 2.1.0, within what GitHub code scanning accepts.
import { version } from '../../package.json';
import type { Finding, Report, Severity } from '../diagnose/report';
import { describe, findingsOf, groupFindings, locationOf, type TargetFinding } from './groups';
import { closingLine, errorsOf } from './summary';

const LEVELS: Record<Severity, string> = { error: 'error', warning: 'warning', info: 'note' };
const MOST_RESULTS = 25_000;
const LONGEST_DESCRIPTION = 1024;

/** In SARIF, `[text](target)` is a link. */
const message = (text: string): { text: string } => ({ text: text.replaceAll('](', '] (') });

export function renderSarif(report: Report): string {
  const groups = groupFindings(findingsOf(report));
  const all = groups.flatMap(({ members }) => members);
  const rules = new Map(groups.toReversed().map(({ first }) => [first.rule, ruleOf(first)]));
  const errors = errorsOf(report);
  const cut = all.length > MOST_RESULTS ? [`Only the ${MOST_RESULTS} most severe findings are listed.`] : [];
  const toolExecutionNotifications = [
    ...errors.map((error) => ({ level: 'error', message: message(error) })),
    ...[...cut, ...(report.notices ?? []), closingLine(report)].map((text) => ({
      level: 'note',
      message: message(text),
    })),
  ];
  const run = {
    tool: { driver: { name: 'tfdoctor', version, rules: [...rules.values()] } },
    invocations: [{ executionSuccessful: errors.length === 0, toolExecutionNotifications }],
    results: all.slice(0, MOST_RESULTS).map(resultOf),
  };
  return `${JSON.stringify({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] }, null, 2)}\n`;
}

const ruleOf = ({ rule, title, message, advice, link }: Finding): object => ({
  id: rule,
  shortDescription: { text: title.slice(0, LONGEST_DESCRIPTION) },
  fullDescription: { text: message.slice(0, LONGEST_DESCRIPTION) },
  help: { text: advice },
  helpUri: link,
});

function resultOf(member: TargetFinding): object {
  const { rule, severity, fingerprint } = member.finding;
  const { file, line } = locationOf(member);
  const physicalLocation = {
    artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/') },
    region: { startLine: line, startColumn: 1, endLine: line, endColumn: 1 },
  };
  return {
    ruleId: rule,
    level: LEVELS[severity],
    message: message(describe(member)),
    locations: [{ physicalLocation }],
    partialFingerprints: { primaryLocationLineHash: fingerprint },
  };
}
