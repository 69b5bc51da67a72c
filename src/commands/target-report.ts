import type { Examination, ExaminationContext } from '../diagnose/diagnose';
import type { Coverage, TargetReport } from '../diagnose/report';
import type { TracedFinding } from '../diagnose/traced-finding';
import { waysThrough } from '../diagnose/way-through';
import { judgedVersion } from '../evidence/provider-versions';
import type { BumpedRoot } from '../roots/bumps';
import type { Root } from '../roots/roots';
import type { Store } from '../store/store';
import { count } from '../support/words';
import { publisher } from './publish';
import type { Run } from './run';
import type { Suppression, Suppressor } from './suppress';

export interface Target {
  readonly run: Run;
  readonly place: Root | BumpedRoot;
  readonly store: Store;
}

type Located = Omit<Target, 'store'> & { readonly store?: Store };

export function identify({
  run,
  place,
  store,
}: Located): Pick<TargetReport, 'source' | 'root' | 'id' | 'workspace' | 'backend'> {
  const root = run.repositories.folderPath(place.root);
  const workspace = store?.workspace;
  const isRootsOwn =
    place.kind !== 'file' || run.repositories.filePath(place.path) === `${root}/terraform.tfstate`.replace(/^\.\//, '');
  const id = isRootsOwn
    ? root + (workspace && workspace !== 'default' ? `#${workspace}` : '')
    : run.repositories.filePath(place.path);
  return { source: store?.source ?? place.path, root, id, workspace, backend: store?.backend };
}

export const failedTarget = (target: Located, error: string): TargetReport => ({
  ...identify(target),
  error,
  coverage: { instances: 0, replayed: 0, providers: [], gaps: [] },
  findings: [],
  wayThrough: [],
});

interface Particulars {
  readonly suppress: Suppressor;
  /** In place of the examination's own. */
  readonly findings?: readonly TracedFinding[];
  readonly noState?: boolean;
}

export async function reportOn(
  target: Target,
  context: ExaminationContext,
  examination: Examination,
  { findings: all = examination.findings, noState = false, suppress }: Particulars,
): Promise<TargetReport> {
  const { state } = examination;
  const suppressed: Partial<Record<Suppression, number>> = {};
  const findings = all.filter(({ finding }) => {
    const reason = suppress(finding);
    if (reason) suppressed[reason] = (suppressed[reason] ?? 0) + 1;
    return !reason;
  });
  const identity = identify(target);
  const publish = target.run.options.brief ? undefined : await publisher(target, identity.id, context, examination);
  return {
    ...identity,
    ...(noState ? { noState } : { lineage: state.lineage, serial: String(state.serial) }),
    error: examination.error,
    coverage: coverageOf(target.store, examination, noState),
    findings: findings.map((traced) => publish?.(traced) ?? traced.finding),
    ...(findings.length < all.length && { suppressed }),
    wayThrough: waysThrough(
      findings,
      (provider) => judgedVersion(provider, context.choices, context.evidence.lockFile)?.version,
    ),
  };
}

function coverageOf(store: Store, { state, providers }: Examination, noState: boolean): Coverage {
  const covered = providers.map(({ coverage }) => coverage);
  const gaps = covered.flatMap(({ provider, version, instances, replay }) => {
    if (!version && instances > 0) return `the version of ${provider} is not known`;
    const left = replay?.notReplayed.length;
    return left ? `${count(left, 'instance')} of ${provider} could not be replayed` : [];
  });
  return {
    instances: state.instanceCount,
    replayed: covered.reduce((sum, { replay }) => sum + (replay?.replayed ?? 0), 0),
    providers: covered,
    ...(store.otherWorkspaces?.length && { workspacesNotExamined: store.otherWorkspaces }),
    gaps: noState ? ['there is no state yet'] : gaps,
  };
}
