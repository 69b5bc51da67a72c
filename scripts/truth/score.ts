// Compares a forecast with the truth. The instances of one resource count once.
import { basename } from 'node:path';
import type { Finding } from '../../src/diagnose/report';
import { withoutKeys } from '../../src/plan/outcome';
import { unique } from '../../src/support/collections';
import type { Problem } from './real-plans';

/** `hidden` holds the warnings and errors that cannot be judged, because the real plan failed before it came to them. */
export type Score = Record<'firm' | 'noted' | 'missed' | 'falseAlarms' | 'hidden', string[]>;

const CHANGES = ['plan/update', 'plan/replace', 'plan/destroy'];

const isFirm = ({ severity }: Finding): boolean => severity !== 'info';

/** A line in a downloaded module is named in the detail, since the location is then the module's call. */
const lineOf = ({ detail = '', location }: Finding): string | undefined =>
  /([^\s/(]+:\d+) in the module /.exec(detail)?.[1] ?? (location && `${basename(location.file)}:${location.line}`);

function foresees(finding: Finding, problem: Problem): boolean {
  const { rule, address, severity } = finding;
  const isSamePlace = problem.address
    ? [problem.address, withoutKeys(problem.address)].includes(address)
    : problem.line === lineOf(finding);
  if (!isSamePlace || rule === 'plan/deprecated') return false;
  if (CHANGES.includes(rule)) return rule === `plan/${problem.kind}`;
  return (severity === 'error') === (problem.kind === 'error');
}

export function score(truth: readonly Problem[], findings: readonly Finding[]): Score {
  const labelOf = ({ kind, address, line }: Problem): string => `${kind} ${address ? withoutKeys(address) : line}`;
  const unforeseenBy = (some: readonly Finding[]): string[] =>
    unique(truth.filter((problem) => !some.some((finding) => foresees(finding, problem))).map(labelOf));
  const [all, notFirm, missed] = [unforeseenBy([]), unforeseenBy(findings.filter(isFirm)), unforeseenBy(findings)];
  const alarms = findings.filter((finding) => isFirm(finding) && !truth.some((problem) => foresees(finding, problem)));
  const unproven = unique(alarms.map(({ rule, address }) => `${rule} ${withoutKeys(address)}`));
  const hasFailed = truth.some(({ kind }) => kind === 'error');
  return {
    firm: all.filter((label) => !notFirm.includes(label)),
    noted: notFirm.filter((label) => !missed.includes(label)),
    missed,
    falseAlarms: hasFailed ? [] : unproven,
    hidden: hasFailed ? unproven : [],
  };
}
