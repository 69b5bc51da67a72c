// The repair of one target, up to the moment of writing.
import { writeFileSync } from 'node:fs';
import type { Examination } from '../diagnose/diagnose';
import type { Finding, TargetReport } from '../diagnose/report';
import { keyOf, type TracedFinding, withoutPatch } from '../diagnose/traced-finding';
import { planRepair } from '../repair/repair';
import { WRITE_MARKER } from '../state/refusals';
import { refuseErroredState } from '../store/errored-state';
import { attempt, DoctorError } from '../support/errors';
import { sentences } from '../support/words';
import type { CheckOptions } from './options';
import { fingerprintOf } from './publish';
import { suppressorFor } from './suppress';
import { identify, reportOn, type Target } from './target-report';

const LARGE_BYTES = 2e6;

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
  /** The plan will be applied at once, so a large state's backup can be written while the repair is worked out. */
  readonly isUnattended?: boolean;
  /** Save the repaired state as this new file, and leave the target alone. */
  readonly writeTo?: string;
}

export interface PlannedTarget {
  readonly before: TargetReport;
  write?(): Promise<TargetReport>;
}

export async function planTarget(target: Target, options: FixOptions): Promise<PlannedTarget> {
  const { run, store } = target;
  const context = run.contextFor(target);
  const bytes = await readOrRecover(target, options);
  const found = await run.examine(run.parse(bytes, store), context, target.place.root);
  const suppress = await suppressorFor(target, context, found);
  const before = await reportOn(target, context, found, { suppress, noState: !bytes });
  const { only = [], decide = ({ finding }: Offer) => options.unsafe === true || finding.fix?.safety === 'safe' } =
    options;
  const isWanted = (finding: Finding): boolean =>
    (only.length > 0 ? only.includes(finding.rule) : finding.severity !== 'info') && !suppress(finding);
  if (!bytes || found.error || !found.findings.some(({ patch, finding }) => patch && isWanted(finding)))
    return { before };

  const write = options.dryRun ? undefined : await writerFor(target, bytes, options, context.evidence.erroredState);
  const where = { ...identify(target), lineage: before.lineage, serial: before.serial };
  const repair = await planRepair(found, {
    async examine(state) {
      const examination = await run.examine(state, context, target.place.root);
      if (examination.error) throw new DoctorError(examination.error);
      return examination;
    },
    decide: (finding, preview) => isWanted(finding) && decide({ target: where, finding, preview }),
    keepPreviews: options.dryRun === true,
  });
  const reportWithdrawn = (examination: Examination): Promise<TargetReport> =>
    reportOn(target, context, examination, {
      suppress,
      findings: examination.findings.map((d) => withdraw(d, repair.withdrawn)),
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
    write: write && (async () => ({ ...after, backup: await write(repaired) })),
  };
}

function withdraw(traced: TracedFinding, withdrawn: ReadonlySet<string>): TracedFinding {
  const { finding } = traced;
  if (withdrawn.size === 0 || !withdrawn.has(keyOf(finding))) return traced;
  const detail = sentences(finding.detail, '(no patch: the provider still fails on the patched instance)');
  return withoutPatch({ ...traced, finding: { ...finding, detail } });
}

async function readOrRecover({ run, store }: Target, { recover }: FixOptions): Promise<Buffer | undefined> {
  const bytes = await store.read();
  if (bytes?.[0] !== WRITE_MARKER || !(await recover?.(store.source))) return bytes;
  const restoration = await (await import('../repair/restore')).planRestore(store, {});
  await restoration.apply();
  run.notices.push(`${store.source} was left half written, and has been recovered from ${restoration.backup}.`);
  return store.read();
}

async function writerFor(
  { run, store }: Target,
  before: Buffer,
  { writeTo, isUnattended }: FixOptions,
  erroredState: string | undefined,
): Promise<(after: Buffer) => Promise<string | undefined>> {
  if (writeTo) {
    return async (after) => {
      attempt(`write ${writeTo}`, () => writeFileSync(writeTo, after, { flag: 'wx', mode: 0o600, flush: true }));
      run.notices.push(`The repaired state is in ${writeTo}. ${store.source} itself is unchanged.`);
      return undefined;
    };
  }
  refuseErroredState(erroredState, store.source);
  const writer = await store.writer();
  if (isUnattended && before.length > LARGE_BYTES) run.atClose(writer.anticipate?.(before));
  return (after) => writer.write(before, after);
}
