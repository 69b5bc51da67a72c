import type { Report } from '../diagnose/report';
import { validateReport } from '../generated/report.mjs';
import { unique } from '../support/collections';
import { readJsonDocument } from '../support/json-document';
import { listOf } from '../support/words';

export const readReport = (file: string): Report => readJsonDocument(file, validateReport, 'a JSON report of tfdoctor');

/** One report of several. A state that is in two of them counts once, as the later has it. A missing shard is an error. */
export function mergeReports(reports: readonly Report[]): Report {
  const targets = new Map(
    reports
      .flatMap((report) => report.targets)
      .map((target) => [`${target.id}\0${target.source}\0${target.lineage}`, target]),
  );
  const errors = unique([...reports.flatMap((report) => report.errors ?? []), ...missingShards(reports)]);
  const notices = unique(reports.flatMap((report) => report.notices ?? []));
  return {
    reportVersion: 1,
    targets: [...targets.values()].sort((a, b) => (a.id < b.id ? -1 : Number(a.id > b.id))),
    ...(errors.length > 0 && { errors }),
    ...(notices.length > 0 && { notices }),
  };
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
