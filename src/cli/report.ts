import type { Command } from 'commander';
import type { Report } from '../diagnose/report';
import { mergeReports, readReport } from '../report/merge';
import { DoctorError } from '../support/errors';
import { withExamples } from './examples';
import { withOutputFlags } from './flags/output';
import { emitReport, type OutputFlags } from './output';

export function defineReport(command: Command): void {
  withExamples(command, [
    'tfdoctor report shard-*.json --format markdown',
    'tfdoctor report report.json --output sarif=report.sarif',
  ]);
  withOutputFlags(command.argument('<file...>', 'reports written with --format json')).action(
    (files: string[], flags: OutputFlags) =>
      emitReport(flags, files, async () => mergeReports(files.map(readOrComplain))),
  );
}

/** An unreadable file becomes an error in the report, so that the other files are still merged. */
function readOrComplain(file: string): Report {
  try {
    return readReport(file);
  } catch (error) {
    if (!(error instanceof DoctorError)) throw error;
    return { reportVersion: 1, targets: [], errors: [error.message] };
  }
}
