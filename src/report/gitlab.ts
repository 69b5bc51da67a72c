// GitLab's Code Quality report.
import type { Report, Severity } from '../diagnose/report';
import { sha256 } from '../support/hash';
import { oneLine } from '../support/quote';
import { describe, findingsOf, locationOf } from './groups';

const SEVERITIES: Record<Severity, string> = { error: 'critical', warning: 'major', info: 'info' };

export function renderGitlab(report: Report): string {
  // A state that could not be read must be listed. Otherwise GitLab would show its findings as resolved.
  const failures = [
    ...(report.errors ?? []).map((error) => ({ error, id: error, root: '.' })),
    ...report.targets,
  ].flatMap(({ error, id, root }) =>
    error
      ? {
          description: oneLine(error),
          check_name: 'tfdoctor/could-not-run',
          fingerprint: sha256(`could-not-run ${id}`).slice(0, 32),
          severity: 'blocker',
          location: { path: root, lines: { begin: 1 } },
        }
      : [],
  );
  const findings = findingsOf(report).map((member) => {
    const { rule, fingerprint, severity } = member.finding;
    const { file, line } = locationOf(member);
    return {
      description: describe(member),
      check_name: rule,
      fingerprint,
      severity: SEVERITIES[severity],
      location: { path: file, lines: { begin: line } },
    };
  });
  return `${JSON.stringify([...failures, ...findings], null, 2)}\n`;
}
