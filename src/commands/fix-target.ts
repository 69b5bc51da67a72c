// The repair of one target, up to the moment of writing.
import { writeFileSync } from 'node:fs';
import { undoCommand } from '../diagnose/command-lines';
import type { Examination } from '../diagnose/diagnose';
import type { Finding, TargetReport } from '../diagnose/report';
import { keyOf, withoutPatch } from '../diagnose/traced-finding';
import { commit, destinationFor, type WriteOptions, WrittenButLocked } from '../repair/commit';
import { beginBackupOfLargeFile } from '../repair/early-backup';
import { planRepair, type Repair } from '../repair/repair';
import { asStored, type StoredState } from '../repair/stored-state';
import { fingerprintOf } from '../report/publish';
import type { ReportOptions } from '../report/target-report';
import type { Target, TargetIdentity } from '../roots/target';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { WRITE_MARKER } from '../state/refusals';
import { attempt, DoctorError, describeError } from '../support/errors';
import { sentences } from '../support/words';
import { assess } from './assess';
import type { Examiner } from './examiner';
import type { Scope } from './scope';

/** A patch on offer. */
export interface Offer {
  readonly target: TargetIdentity & Pick<TargetReport, 'lineage' | 'serial'>;
  readonly finding: Finding;
  preview(): string[];
}

export interface RepairOptions extends WriteOptions, ReportOptions {
  /** Accept unsafe patches too. */
  readonly unsafe?: boolean;
  /** Patch only for these rules. A finding of severity `info` is patched only if its rule is named here. */
  readonly only?: readonly string[];
  /** Decides whether to apply each patch. It overrides `unsafe`. */
  readonly decide?: (offer: Offer) => boolean | Promise<boolean>;
  /** Asked whether to put the backup back at once, when a state was left half written. */
  readonly recover?: (source: string) => boolean | Promise<boolean>;
  /** The plan will never be applied, so it need not be possible to write. */
  readonly dryRun?: boolean;
  /** Save the repaired state as this new file, and leave the target alone. */
  readonly writeTo?: string;
}

export interface PlannedTarget {
  /** The state as it is, with `patched` saying what would change. */
  readonly report: TargetReport;
  /** This never rejects. A failure is returned as the report's `error`. */
  write?(): Promise<TargetReport>;
  /** Removes a backup that was started, if the write does not happen after all. */
  abandon?(): void;
}

export async function planTarget(
  target: Target,
  examiner: Examiner,
  scope: Scope,
  options: RepairOptions,
  isUnattended: boolean,
): Promise<PlannedTarget> {
  const { only = [], decide = ({ finding }: Offer) => options.unsafe === true || finding.fix?.safety === 'safe' } =
    options;
  const { bytes, notices } = await readOrRecover(target, options);
  const { context, examination, suppress, reportOn } = await assess(target, bytes, examiner, scope, options);
  const reportWith = async (latest: Examination): Promise<TargetReport> => withNotices(await reportOn(latest), notices);
  const isWanted = (finding: Finding): boolean =>
    (only.length > 0 ? only.includes(finding.rule) : finding.severity !== 'info') && !suppress(finding);
  if (!bytes || examination.error || !examination.findings.some(({ patch, finding }) => patch && isWanted(finding))) {
    return { report: await reportWith(examination) };
  }

  const { state } = examination;
  const saver = options.dryRun ? undefined : await saverFor(target, asStored(state), options, isUnattended);
  const offered = { ...target.identity, lineage: state.lineage, serial: String(state.serial) };
  const repair = await planRepair(examination, {
    async examine(patchedState) {
      const latest = await examiner.examine(patchedState, context);
      const error = latest.error ?? latest.noForecast;
      if (error) throw new DoctorError(error);
      return latest;
    },
    decide: (finding, preview) => isWanted(finding) && decide({ target: offered, finding, preview }),
    keepPreviews: options.dryRun === true,
  }).catch((error) => {
    saver?.abandon?.();
    throw error;
  });
  const unwritten = await reportWith(withoutWithdrawn(examination, repair));
  if (!repair.bytes) return { report: unwritten, abandon: saver?.abandon };
  const patched = options.brief
    ? repair.patched
    : repair.patched.map((finding) => ({ ...finding, fingerprint: fingerprintOf(target.identity.id, finding) }));
  if (!saver) return { report: { ...unwritten, patched } };
  const written = { ...(await reportWith(withoutWithdrawn(repair.after, repair))), patched, written: true };
  // A plan that waits for consent keeps only the bytes, because the parsed states of many roots would not fit in
  // memory.
  const result = isUnattended ? repair.after.state : repair.bytes;
  return {
    report: { ...unwritten, patched },
    write: writing(saver, result, unwritten, written),
    abandon: saver.abandon,
  };
}

const withNotices = (report: TargetReport, notices: readonly string[]): TargetReport =>
  notices.length > 0 ? { ...report, notices: [...(report.notices ?? []), ...notices] } : report;

function withoutWithdrawn(examination: Examination, { withdrawn }: Repair): Examination {
  if (withdrawn.size === 0) return examination;
  const findings = examination.findings.map((traced) => {
    const reason = withdrawn.get(keyOf(traced.finding));
    if (!reason) return traced;
    const detail = sentences(traced.finding.detail, `(no patch: ${reason})`);
    return withoutPatch({ ...traced, finding: { ...traced.finding, detail } });
  });
  return { ...examination, findings };
}

async function readOrRecover(
  { root, store }: Target,
  options: RepairOptions,
): Promise<{ bytes: Buffer | undefined; notices: string[] }> {
  const bytes = await store.read();
  const isTorn = bytes?.[0] === WRITE_MARKER;
  if (!isTorn || options.writeTo || !(await options.recover?.(store.source))) return { bytes, notices: [] };
  const { planRestore } = await import('../repair/restore');
  const restoration = await planRestore(store, root.folder, {});
  // A state that loads by now was not torn. Another run was writing it, and restoring would undo that write.
  if (restoration.changes) return { bytes: await store.read(), notices: [] };
  await restoration.apply(options);
  const notice = `${store.source} was left half written, and has been recovered from ${restoration.backup}.`;
  return { bytes: await store.read(), notices: [notice] };
}

interface Saver {
  /** Returns `report` with where things were saved. */
  save(after: State, report: TargetReport): Promise<TargetReport>;
  abandon?(): void;
}

async function saverFor(
  target: Target,
  before: StoredState,
  options: RepairOptions,
  isUnattended: boolean,
): Promise<Saver> {
  const { root, store } = target;
  const { writeTo } = options;
  if (writeTo) {
    return {
      async save({ file }, report) {
        attempt(`write ${writeTo}`, () => writeFileSync(writeTo, file, { flag: 'wx', mode: 0o600, flush: true }));
        return withNotices(report, [`The repaired state is in ${writeTo}. ${store.source} itself is unchanged.`]);
      },
    };
  }
  const destination = await destinationFor(store, root.folder);
  const begunBackup = isUnattended ? beginBackupOfLargeFile(destination, before.bytes) : undefined;
  return {
    abandon: begunBackup?.abandon,
    async save(after, report) {
      const { backup, serial } = await commit(destination, { before, after, begunBackup }, options);
      return { ...report, backup, serial, undo: undoCommand(target, options) };
    },
  };
}

function writing(
  saver: Saver,
  result: State | Buffer,
  unwritten: TargetReport,
  written: TargetReport,
): () => Promise<TargetReport> {
  return async () => {
    try {
      return await saver.save(Buffer.isBuffer(result) ? parseState(result, 'the patched state') : result, written);
    } catch (error) {
      const report =
        error instanceof WrittenButLocked
          ? { ...written, backup: error.write.backup, serial: error.write.serial }
          : unwritten;
      return { ...report, error: describeError(error) };
    } finally {
      saver.abandon?.();
    }
  };
}
