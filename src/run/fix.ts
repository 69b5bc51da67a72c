import { writeFileSync } from 'node:fs';
import type { Examination } from '../diagnose/diagnose';
import { type Diagnosis, keyOf, withoutPatch } from '../diagnose/diagnosis';
import type { Finding, Report, TargetReport } from '../diagnose/report';
import { planRepair } from '../fix/repair';
import { WRITE_MARKER } from '../state/refusals';
import { attempt, DoctorError } from '../support/errors';
import { sentences } from '../support/words';
import { refuseErroredState } from '../targets/errored-state';
import type { CheckOptions } from './options';
import { fingerprintOf } from './publish';
import { Run } from './run';
import { suppressorFor } from './suppress';
import { identify, reportOn, type Target } from './target-report';

/** A patch on offer. */
export interface Offer {
  readonly target: Pick<TargetReport, 'source' | 'workspace' | 'backend' | 'lineage' | 'serial'>;
  readonly finding: Finding;
  preview(): string[];
}

export interface FixOptions extends Omit<CheckOptions, 'baseline' | 'writeBaseline'> {
  /** Accept unsafe patches too. */
  readonly unsafe?: boolean;
  /** Patch only for these rules. A finding of severity `info` is patched only if its rule is named here. */
  readonly only?: readonly string[];
  /** Decides on each patch, in place of `unsafe`. */
  readonly decide?: (offer: Offer) => boolean | Promise<boolean>;
  /** Asked whether to put the backup back at once, when a state was left half written. */
  readonly recover?: (source: string) => boolean | Promise<boolean>;
  /** The plan will never be applied, so it need not be possible to write. */
  readonly dryRun?: boolean;
  /** Save the repaired state as this new file, and leave the target alone. */
  readonly writeTo?: string;
}

export interface FixPlan {
  /** The states as they are, with `patched` saying what would change. */
  readonly report: Report;
  /** Writes, and reports what is left. */
  apply(): Promise<Report>;
  /** Frees what a plan holds. `apply` does it too. */
  discard(): void;
}

interface PlannedTarget {
  readonly before: TargetReport;
  write?(): Promise<TargetReport>;
}

/** Works out and verifies the repairs in memory. */
export async function planFixes(options: FixOptions = {}): Promise<FixPlan> {
  // A baseline is a list of what is still to be repaired.
  const run = await Run.start({ ...options, baseline: false, writeBaseline: undefined });
  try {
    await checkRuleIds(run, options.only);
    const outcomes = await run.forEachTarget((target) => planTarget(target, options), options.decide ? 1 : undefined);
    const planned = outcomes.map((outcome): PlannedTarget => ('before' in outcome ? outcome : { before: outcome }));
    if (options.writeTo && planned.length > 1) throw new DoctorError('--write-to takes one state, not several.');
    const report = run.report(planned.map(({ before }) => before));
    return {
      report,
      discard: () => run.close(),
      apply: () => writeAll(run, planned, report).finally(() => run.close()),
    };
  } catch (error) {
    run.close();
    throw error;
  }
}

export const applyFixes = (plan: FixPlan): Promise<Report> => plan.apply();

async function checkRuleIds(run: Run, only: readonly string[] = []): Promise<void> {
  const known = only.length > 0 ? await run.catalogue.all() : [];
  const unknown = only.find((id) => !id.startsWith('replay/') && !known.some((rule) => rule.id === id));
  if (unknown) throw new DoctorError(`there is no rule ${unknown}. \`tfdoctor rules\` lists them.`);
}

async function planTarget(target: Target, options: FixOptions): Promise<PlannedTarget> {
  const { run, store } = target;
  const setting = run.settingFor(target);
  const bytes = await readOrRecover(target, options);
  const found = await run.examine(run.parse(bytes, store), setting, target.place.root);
  const suppress = await suppressorFor(target, setting, found);
  const before = await reportOn(target, setting, found, { suppress, noState: !bytes });
  const { only = [], decide = ({ finding }: Offer) => options.unsafe === true || finding.fix?.safety === 'safe' } =
    options;
  const isWanted = (finding: Finding): boolean =>
    (only.length > 0 ? only.includes(finding.rule) : finding.severity !== 'info') && !suppress(finding);
  if (!bytes || found.error || !found.diagnoses.some(({ patch, finding }) => patch && isWanted(finding)))
    return { before };

  const write = options.dryRun ? undefined : await writerFor(target, options, setting.evidence.erroredState);
  const where = { ...identify(target), lineage: before.lineage, serial: before.serial };
  const repair = await planRepair(found, {
    async examine(state) {
      const examination = await run.examine(state, setting, target.place.root);
      if (examination.error) throw new DoctorError(examination.error);
      return examination;
    },
    decide: (finding, preview) => isWanted(finding) && decide({ target: where, finding, preview }),
    keepPreviews: options.dryRun === true,
  });
  const reportWithdrawn = (examination: Examination): Promise<TargetReport> =>
    reportOn(target, setting, examination, {
      suppress,
      diagnoses: examination.diagnoses.map((d) => withdraw(d, repair.withdrawn)),
    });
  const repaired = repair.bytes;
  const patched = options.brief
    ? repair.patched
    : repair.patched.map((finding) => ({ ...finding, fingerprint: fingerprintOf(where.id, finding) }));
  const unwritten = repair.withdrawn.size > 0 ? await reportWithdrawn(found) : before;
  if (!repaired) return { before: unwritten };
  const after = { ...(await reportWithdrawn(repair.after)), patched };
  return {
    before: { ...unwritten, patched },
    write: write && (async () => ({ ...after, backup: await write(bytes, repaired) })),
  };
}

function withdraw(diagnosis: Diagnosis, withdrawn: ReadonlySet<string>): Diagnosis {
  const { finding } = diagnosis;
  if (withdrawn.size === 0 || !withdrawn.has(keyOf(finding))) return diagnosis;
  const detail = sentences(finding.detail, '(no patch: the provider still fails on the patched instance)');
  return withoutPatch({ ...diagnosis, finding: { ...finding, detail } });
}

async function readOrRecover({ run, store }: Target, { recover }: FixOptions): Promise<Buffer | undefined> {
  const bytes = await store.read();
  if (bytes?.[0] !== WRITE_MARKER || !(await recover?.(store.source))) return bytes;
  const restoration = await (await import('../fix/restore')).planRestore(store, {});
  await restoration.apply();
  run.notices.push(`${store.source} was left half written, and has been recovered from ${restoration.backup}.`);
  return store.read();
}

async function writerFor(
  { run, store }: Target,
  { writeTo }: FixOptions,
  erroredState: string | undefined,
): Promise<(before: Buffer, after: Buffer) => Promise<string | undefined>> {
  if (writeTo) {
    return async (_, after) => {
      attempt(`write ${writeTo}`, () => writeFileSync(writeTo, after, { flag: 'wx', mode: 0o600, flush: true }));
      run.notices.push(`The repaired state is in ${writeTo}. ${store.source} itself is unchanged.`);
      return undefined;
    };
  }
  refuseErroredState(erroredState, store.source);
  return (await store.writer()).write;
}

async function writeAll(run: Run, planned: readonly PlannedTarget[], report: Report): Promise<Report> {
  const targets: TargetReport[] = [];
  for (const { before, write } of planned) {
    const unwritten = { ...before, patched: undefined };
    try {
      // A mistyped --provider means that the states were judged against the wrong version.
      targets.push(write && !report.errors ? await write() : unwritten);
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      targets.push({ ...unwritten, error: error.message });
    }
  }
  return { ...run.report(targets), ...(report.errors && { errors: report.errors }) };
}
