import type { Report, TargetReport } from '../diagnose/report';
import { keyOf } from '../diagnose/traced-finding';
import { verdictOf } from '../diagnose/verdict';
import { validateReport } from '../generated/report.mjs';
import { type Group, groupBy, unique } from '../support/collections';
import { readJsonDocument } from '../support/json-document';
import { listOf } from '../support/words';

export const readReport = (file: string): Report => readJsonDocument(file, validateReport, 'a JSON report of tfdoctor');

/** One report of several. A state that is in two of them counts once, with the findings of both. A missing shard is an error. */
export function mergeReports(reports: readonly Report[]): Report {
  const byState = groupBy(
    reports.flatMap((report) => report.targets),
    ({ id, lineage, backend }) => `${id}\0${lineage}\0${backend?.key}`,
  );
  const targets = [...byState.values()].map(mergeTargets);
  const excluded = Math.max(0, ...reports.map((report) => report.excluded ?? 0));
  const errors = unique([...reports.flatMap((report) => report.errors ?? []), ...missingShards(reports)]);
  const notices = unique(reports.flatMap((report) => report.notices ?? []));
  return {
    reportVersion: 1,
    targets: targets.sort((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id))),
    ...(errors.length > 0 && { errors }),
    ...(notices.length > 0 && { notices }),
    ...(excluded > 0 && { excluded }),
  };
}

function mergeTargets(targets: Group<TargetReport>): TargetReport {
  const joined = <T>(
    pick: (target: TargetReport) => readonly T[] | undefined,
    key: (item: T) => string = JSON.stringify,
  ): T[] =>
    targets.length === 1
      ? [...(pick(targets[0]) ?? [])]
      : [...new Map(targets.flatMap((target) => pick(target) ?? []).map((item) => [key(item), item])).values()];
  const last = targets.at(-1) as TargetReport;
  const notPlanned = joined(({ coverage }) => coverage.notPlanned);
  const merged = {
    ...last,
    error: joined(({ error }) => (error ? [error] : [])).join('\n') || undefined,
    // The reports of release 0.1 have no steps and no verdict, and show a write only by its backup.
    written: last.written ?? (last.backup ? true : undefined),
    steps: joined(({ steps }) => steps).sort((a, b) => Number(a.when === 'after') - Number(b.when === 'after')),
    coverage: {
      ...last.coverage,
      providers: joined(({ coverage }) => coverage.providers),
      gaps: joined(({ coverage }) => coverage.gaps),
      ...(notPlanned.length > 0 && { notPlanned }),
    },
    findings: joined(
      ({ findings }) => findings,
      (finding) => `${keyOf(finding)} ${finding.severity} ${finding.message}`,
    ),
    wayThrough: joined(({ wayThrough }) => wayThrough),
  };
  return { ...merged, verdict: verdictOf(merged) };
}

function missingShards(reports: readonly Report[]): string[] {
  const shards = reports.flatMap(({ shard }) => shard ?? []);
  const given = new Set(shards.map(({ index, count }) => `${index}/${count}`));
  const expected = unique(shards.map(({ count }) => count)).flatMap((count) =>
    Array.from({ length: count }, (_, at) => `${at + 1}/${count}`),
  );
  const missing = expected.filter((shard) => !given.has(shard));
  return missing.length > 0 ? [`there is no report of shard ${listOf(missing)}, so some roots were not examined.`] : [];
}
