// Prints a report in the formats asked for, and sets the exit status.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { isAtLeast, type Report, type Severity } from '../diagnose/report';
import { type Format, renderInPieces, renderReport } from '../report/formats';
import { errorsOf } from '../report/summary';
import { PLAIN } from '../report/terminal';
import { attempt, DoctorError, describeError } from '../support/errors';
import { complain, lookOf, print } from './console';
import { unlessStopping } from './signals';

export interface OutputFlags {
  readonly format: Format;
  readonly output?: readonly { readonly format: Format; readonly file: string }[];
  readonly failOn: Severity | 'never';
  readonly requireCoverage?: boolean;
  readonly verbose?: boolean;
  readonly comment?: string | true;
}

export const isTextOnly = ({ format, output = [], comment }: OutputFlags): boolean =>
  !comment && format === 'text' && output.every((entry) => entry.format === 'text');

/** A run that cannot start still gives a report, so that CI has one to read. */
export async function emitReport(
  flags: OutputFlags,
  inputs: readonly string[],
  produce: () => Promise<Report>,
): Promise<void> {
  await checkOutputs(flags, inputs);
  const produced = await produce().catch((error): Report => {
    if (!(error instanceof DoctorError)) throw error;
    return { reportVersion: 1, targets: [], errors: [error.message] };
  });
  await unlessStopping();
  const report = flags.requireCoverage ? withGapsAsErrors(produced) : produced;
  const errors = errorsOf(report);
  for (const error of errors) complain(error);
  const wasExamined = report.targets.some(({ serial, noState }) => serial !== undefined || noState);
  if (flags.format !== 'text' || wasExamined || errors.length === 0) {
    for (const piece of await renderInPieces(report, flags.format, lookOf(1, flags.verbose))) print(piece);
  }
  await checkOutputs(
    flags,
    report.targets.map(({ source }) => source),
  );
  for (const { format, file } of flags.output ?? []) {
    const pieces = await renderInPieces(report, format, { ...PLAIN, verbose: flags.verbose ?? false });
    attempt(`write ${file}`, () => {
      const descriptor = openSync(file, 'w');
      for (const piece of pieces) writeFileSync(descriptor, piece);
      closeSync(descriptor);
    });
  }
  if (flags.comment) await comment(report, flags.comment === true ? '' : flags.comment);
  const { failOn } = flags;
  const hasFindings =
    failOn !== 'never' &&
    report.targets.some(({ findings }) => findings.some(({ severity }) => isAtLeast(severity, failOn)));
  process.exitCode ||= errors.length > 0 ? 1 : hasFindings ? 2 : 0;
}

/** A pull request from a fork has a token that may not comment, and that must not fail the job. */
async function comment(report: Report, name: string): Promise<void> {
  try {
    const { postComment } = await import('./comment');
    const isQuiet = report.targets.length === 0 && !report.errors;
    await postComment(await renderReport(report, 'markdown'), name, isQuiet, process.env);
  } catch (error) {
    complain(`no comment was posted: ${describeError(error)}`);
  }
}

async function checkOutputs({ output = [] }: OutputFlags, inputs: readonly string[]): Promise<void> {
  for (const { file } of output) {
    const { isBaseline, refuseOverwrite } = await import('./output-paths');
    refuseOverwrite(file, isBaseline(file) ? [file] : inputs);
  }
}

function withGapsAsErrors(report: Report): Report {
  const gaps = report.targets.flatMap(({ source, coverage }) =>
    coverage.gaps.map((gap) => `${source} is not covered: ${gap}.`),
  );
  return gaps.length > 0 ? { ...report, errors: [...(report.errors ?? []), ...gaps] } : report;
}
