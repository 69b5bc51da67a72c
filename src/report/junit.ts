// JUnit XML: a suite for each state, and a case for each finding.
import type { Report, TargetReport } from '../diagnose/report';
import { formatPath } from '../support/json';
import { printable } from '../support/quote';
import { describe, locationOf, subjectOf } from './groups';
import { closingLine } from './summary';

interface Case {
  readonly name: string;
  readonly file?: string;
  readonly result: 'failure' | 'error' | 'skipped' | 'system-out';
  readonly message: string;
  readonly text: string;
}

const xml = (text: string): string =>
  printable(text).replace(/[&<>"'\n]|\p{Surrogate}/gu, (found) =>
    found > '\x7f' ? '\ufffd' : `&#${found.charCodeAt(0)};`,
  );

const couldNotRun = (error: string, name = 'tfdoctor'): Case => ({
  name,
  result: 'error',
  message: 'Could not run',
  text: error,
});

export function renderJunit(report: Report): string {
  const suites = report.targets.map((target): [string, Case[]] => [target.id, casesOf(target)]);
  if (report.errors)
    suites.unshift(['tfdoctor', report.errors.map((error, index) => couldNotRun(error, `run ${index + 1}`))]);
  const lines = suites.flatMap(([name, cases]) => [
    `  <testsuite name="${xml(name)}" ${counts(cases)}>`,
    ...cases.map((entry) => caseElement(name, entry)),
    '  </testsuite>',
  ]);
  const all = suites.flatMap(([, cases]) => cases);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites name="tfdoctor" ${counts(all)}>`,
    ...lines,
    '</testsuites>\n',
  ].join('\n');
}

function casesOf(target: TargetReport): Case[] {
  const cases = target.findings.map(
    (finding): Case => ({
      // The name must be unique, because GitLab drops duplicates.
      name: `${finding.rule} ${subjectOf(finding)} ${formatPath(finding.path)}`.trim(),
      file: locationOf({ target, finding }).file,
      result: finding.severity === 'info' ? 'skipped' : 'failure',
      message: finding.title,
      text: describe({ target, finding }),
    }),
  );
  if (target.error) return [couldNotRun(target.error), ...cases];
  const text = closingLine({ reportVersion: 1, targets: [target] });
  return cases.length > 0 ? cases : [{ name: 'known faults', result: 'system-out', message: '', text }];
}

function counts(cases: readonly Case[]): string {
  const of = (kind: Case['result']): number => cases.filter(({ result }) => result === kind).length;
  return `tests="${cases.length}" failures="${of('failure')}" errors="${of('error')}" skipped="${of('skipped')}"`;
}

function caseElement(suite: string, { name, file, result, message, text }: Case): string {
  const body = `<${result}${message && ` message="${xml(message)}"`}>${xml(text)}</${result}>`;
  return `    <testcase classname="${xml(suite)}" name="${xml(name)}"${file ? ` file="${xml(file)}"` : ''}>${body}</testcase>`;
}
