import { sep } from 'node:path';
import { type Finding, type Report, SEVERITIES, type Severity, type TargetReport } from '../diagnose/report';
import type { Location } from '../evidence/location';
import { LOCK_FILE } from '../evidence/lock-file';
import { groupBy, remember, unique } from '../support/collections';
import { formatPath } from '../support/json';
import { oneLine, shellWord } from '../support/quote';
import { sentences } from '../support/words';
import { nameOf } from './target-name';

export const LABELS: Record<Severity, string> = { error: 'Error', warning: 'Warning', info: 'Note' };

export interface TargetFinding {
  readonly target: TargetReport;
  readonly finding: Finding;
}

/** Findings that share their rule, severity and words, whichever state they are in. */
export interface FindingGroup {
  readonly first: Finding;
  readonly members: TargetFinding[];
}

export const findingsOf = (report: Report, pick: 'findings' | 'patched' = 'findings'): TargetFinding[] =>
  report.targets.flatMap((target) => (target[pick] ?? []).map((finding) => ({ target, finding })));

/** The most severe first. */
export function groupFindings(members: readonly TargetFinding[]): FindingGroup[] {
  const byRule = new Map<string, FindingGroup[]>();
  for (const member of members) {
    const { finding } = member;
    const groups = remember(byRule, finding.rule, () => []);
    const group = groups.find(
      ({ first }) =>
        first.severity === finding.severity && first.message === finding.message && first.advice === finding.advice,
    );
    if (group) group.members.push(member);
    else groups.push({ first: finding, members: [member] });
  }
  const rank = ({ first }: FindingGroup): number => SEVERITIES.indexOf(first.severity);
  return [...byRule.values()].flat().sort((a, b) => rank(b) - rank(a));
}

/** Each says where it belongs, if there is a choice: the same address in another root or workspace may be healthy. */
export function snippetsOf(members: readonly TargetFinding[], isFleet: boolean): string[] {
  const withSnippet = members.filter(({ finding }) => finding.snippet);
  return [...groupBy(withSnippet, ({ finding }) => finding.snippet as string)].map(([snippet, alike]) => {
    const { workspace = 'default' } = alike[0].target;
    if (!isFleet && workspace === 'default') return snippet;
    const roots = unique(alike.map(({ target }) => shellWord(oneLine(nameOf(target)))));
    return `# Only in ${roots.join(', ')}\n${snippet}`;
  });
}

/** What replay, a forecast or a plan left out, by reason. */
export function omissionsOf({ targets }: Report, withRoot: boolean): { reason: string; subjects: string[] }[] {
  const omissions = targets.flatMap((target) => {
    const { providers, notPlanned = [] } = target.coverage;
    const root = withRoot ? nameOf(target) : '';
    const at = (address: string): string => [root, address].filter(Boolean).join(': ');
    return [
      ...providers
        .flatMap(({ replay }) => replay?.notReplayed ?? [])
        .map(({ address, reason }) => ({
          reason: `replay left these out, because ${reason}.`,
          subjects: [at(address)],
        })),
      ...notPlanned.map(({ reason, addresses }) => ({
        reason: `${reason}.`,
        subjects: addresses.length > 0 ? addresses.map(at) : [root].filter(Boolean),
      })),
    ];
  });
  return [...groupBy(omissions, ({ reason }) => reason)].map(([reason, alike]) => ({
    reason,
    subjects: alike.flatMap(({ subjects }) => subjects),
  }));
}

export function subjectOf({ address, deposed, kind }: Finding): string {
  if (!address) return kind === 'plan' ? 'the plan' : 'the whole file';
  return oneLine(address + (deposed ? ` (deposed ${deposed})` : ''));
}

/** "yaml_body: stringData is null" */
export function detailsOf({ path, detail, confirmed, kind, location }: Finding): string {
  const line =
    kind === 'plan' && location && !location.file.endsWith(LOCK_FILE) && `at ${location.file}:${location.line}`;
  return oneLine(
    sentences([formatPath(path), detail].filter(Boolean).join(': '), line, confirmed && '(confirmed by the provider)'),
  );
}

/** CI formats need a place even for a state from a backend, in a root without a lock file. */
/** Code hosts know a file by its path with forward slashes, on Windows too. */
export function locationOf({ target, finding }: TargetFinding): Location {
  const location = finding.location ?? { file: target.root, line: 1 };
  return { ...location, file: location.file.replaceAll(sep, '/') };
}

/** All that there is to say of one finding, for formats that have one text for each. */
export function describe({ target, finding }: TargetFinding): string {
  const details = detailsOf(finding);
  const where = `${subjectOf(finding)} in ${oneLine(target.source)}${details && ` (${details})`}`;
  return `${where}: ${oneLine(`${finding.title}. ${finding.message} ${finding.advice}`)}`;
}
