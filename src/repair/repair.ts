// Works out the repaired file in memory. Nothing here writes.
import type { Examination } from '../diagnose/diagnose';
import type { Finding } from '../diagnose/report';
import { keyOf, type TracedFinding } from '../diagnose/traced-finding';
import { withoutKeys } from '../plan/outcome';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { isStored, nextSerial, type Rewrite, rewriteState, withoutOverlaps } from '../state/rewrite';
import { DoctorError } from '../support/errors';
import { previewOf } from './preview';

const MOST_ROUNDS = 50;

export interface RepairSteps {
  examine(state: State): Promise<Examination>;
  /** Asked once for each finding that has a patch. */
  decide(finding: Finding, preview: () => string[]): boolean | Promise<boolean>;
  readonly keepPreviews: boolean;
}

export interface Repair {
  /** Undefined if no patch was accepted. */
  readonly bytes: Buffer | undefined;
  readonly patched: readonly Finding[];
  /** What is left. */
  readonly after: Examination;
  /** Why the patches of these findings were dropped, by the finding's key. */
  readonly withdrawn: ReadonlyMap<string, string>;
}

export const rewriteFor = (state: State, { subject, patch }: TracedFinding): Rewrite => ({
  target: isStored(subject) ? subject : state,
  edits: patch?.edits ?? [],
});

export async function planRepair(before: Examination, steps: RepairSteps): Promise<Repair> {
  const decisions = new Map<string, boolean>();
  const withdrawn = new Map<string, string>();
  for (;;) {
    const { forProviders, ...repair } = await patchUntilSettled(before, steps, decisions);
    const failing = new Set(repair.after.findings.filter((d) => d.failedReplay).map((d) => objectOf(d.finding)));
    const uncured = forProviders.filter((finding) => failing.has(objectOf(finding)));
    const [dropped, reason] =
      uncured.length > 0
        ? [uncured, 'the provider still fails on the patched instance']
        : [harmfulPatches(before, repair), 'with it, the plan would replace or destroy an object'];
    if (dropped.length === 0) return { ...repair, withdrawn };
    for (const key of dropped.map(keyOf)) {
      decisions.set(key, false);
      withdrawn.set(key, reason);
    }
  }
}

/**
 * The patches that most likely cause a replacement or a destroy in the forecast. The rest are then tried without them.
 */
function harmfulPatches(before: Examination, { after, patched }: Omit<Repair, 'withdrawn'>): readonly Finding[] {
  // Another fault may have had the object replaced before. The patch is still to blame if its own attribute forces it.
  const forcing = patched.filter(({ address, path }) =>
    after.replacedOrDestroyed?.get(address)?.includes(String(path[0])),
  );
  if (forcing.length > 0) return forcing;
  const lost = new Set(
    [...(after.replacedOrDestroyed?.keys() ?? [])].filter((address) => !before.replacedOrDestroyed?.has(address)),
  );
  if (lost.size === 0) return [];
  const lostInstances = after.state.resources
    .flatMap(({ instances }) => instances)
    .filter(({ address }) => lost.has(address));
  const dependencies = new Set(lostInstances.flatMap((instance) => instance.dependencies ?? []));
  const suspects = [
    patched.filter(({ address }) => lost.has(address)),
    patched.filter(({ address }) => dependencies.has(withoutKeys(address))),
  ];
  return suspects.find((findings) => findings.length > 0) ?? patched;
}

const objectOf = ({ address, deposed = '' }: Finding): string => `${address} ${deposed}`;

/** Patches of one object go in separate rounds, each worked out on the result of the last. */
async function patchUntilSettled(
  before: Examination,
  { examine, decide, keepPreviews }: RepairSteps,
  decisions: Map<string, boolean>,
): Promise<Omit<Repair, 'withdrawn'> & { forProviders: Finding[] }> {
  const patched: Finding[] = [];
  // A core patch mends the file, and makes no promise about what a provider does with it.
  const forProviders: Finding[] = [];
  let current = before;
  let bytes: Buffer | undefined;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const { state, findings } = current;
    const accepted: (Rewrite & Pick<TracedFinding, 'finding' | 'rule'>)[] = [];
    for (const traced of findings.filter(({ patch }) => patch)) {
      const { finding } = traced;
      const rewrite = rewriteFor(state, traced);
      // The safety is part of the question: consent to a safe patch is not consent to an unsafe one in its place.
      const question = `${keyOf(finding)} ${finding.fix?.safety}`;
      if (decisions.get(keyOf(finding)) === false) continue;
      if (!decisions.has(question)) decisions.set(question, await decide(finding, () => previewOf(state, rewrite)));
      if (decisions.get(question)) accepted.push({ ...rewrite, finding, rule: traced.rule });
    }
    if (accepted.length === 0) return { bytes, patched, forProviders, after: current };

    const applied = withoutOverlaps(accepted);
    bytes = rewriteState(state, applied, nextSerial(before.state.serial));
    const next = await examine(parseState(bytes, 'the patched state', state));
    verify(applied, current, next);
    for (const rewrite of applied) {
      const { finding } = rewrite;
      const fix = keepPreviews && finding.fix ? { ...finding.fix, preview: previewOf(state, rewrite) } : finding.fix;
      if (rewrite.rule.kind !== 'core') forProviders.push(finding);
      patched.push({ ...finding, fix });
    }
    current = next;
  }
  throw new DoctorError('each round of patches calls for another, so nothing was written');
}

function verify(applied: { finding: Finding }[], before: Examination, after: Examination): void {
  const tally = (findings: readonly TracedFinding[]): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const key of findings.map(({ finding }) => keyOf(finding))) counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts;
  };
  // A patch cannot cure a plan or a configuration, whose own finding may surface once the stored one is gone.
  const leftInState = after.findings.filter(({ subject }) => !subject || isStored(subject));
  const [was, is] = [tally(before.findings), tally(leftInState)];
  const uncured = applied.find(({ finding }) => (is.get(keyOf(finding)) ?? 0) >= (was.get(keyOf(finding)) ?? 0));
  const harm = after.findings.find(
    ({ finding, rule }) => finding.severity === 'error' && rule.kind === 'core' && !was.has(keyOf(finding)),
  );
  if (uncured) {
    throw new DoctorError(
      `the patch of ${uncured.finding.rule} does not cure ${uncured.finding.address}, so nothing was written`,
    );
  }
  if (harm)
    throw new DoctorError(
      `the patches would cause ${harm.finding.rule} at ${harm.finding.address}, so nothing was written`,
    );
}
