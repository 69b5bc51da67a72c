import { bumpOf } from '../diagnose/bump';
import { type CarriedOptions, commandLinesFor } from '../diagnose/command-lines';
import type { Examination, ExaminationContext } from '../diagnose/diagnose';
import type { Coverage, ReleaseSearch, Step, TargetReport } from '../diagnose/report';
import { stepsFor } from '../diagnose/steps';
import { OTHER_WORKSPACES, verdictOf } from '../diagnose/verdict';
import { waysThrough } from '../diagnose/way-through';
import type { Suppression, Suppressor } from '../policy/suppress';
import type { Repositories } from '../roots/repository';
import type { Target, TargetIdentity } from '../roots/target';
import { count, listOf } from '../support/words';
import type { Provider } from '../terraform/provider-address';
import { briefly, publisher } from './publish';

export interface ReportOptions extends CarriedOptions {
  /** Leave out locations, fingerprints and previews, which only CI formats use. */
  readonly brief?: boolean;
  /** The one workspace to look at. Default: the one that Terraform would use, or in a search all of them. */
  readonly workspace?: string;
}

/** What stays the same from one examination of a target to the next. */
export interface ReportSubject {
  readonly target: Target;
  readonly context: ExaminationContext;
  readonly suppress: Suppressor;
  readonly repositories: Repositories;
  readonly noState: boolean;
  readonly releaseSearches?: readonly ReleaseSearch[];
}

const DEAL_WITH_ERROR: Step = {
  when: 'before',
  text: 'Deal with the error that stopped the examination, and check again.',
};

export const failedTarget = (identity: TargetIdentity, error: string): TargetReport => ({
  ...identity,
  error,
  verdict: 'unknown',
  steps: [DEAL_WITH_ERROR],
  coverage: { instances: 0, replayed: 0, providers: [], gaps: [] },
  findings: [],
  wayThrough: [],
});

export async function reportOn(
  subject: ReportSubject,
  examination: Examination,
  options: ReportOptions,
): Promise<TargetReport> {
  const { target, context, suppress, repositories, noState, releaseSearches = [] } = subject;
  const { state } = examination;
  const suppressed: Partial<Record<Suppression, number>> = {};
  const findings = examination.findings.filter(({ finding }) => {
    const reason = suppress(finding);
    if (reason) suppressed[reason] = (suppressed[reason] ?? 0) + 1;
    return !reason;
  });
  const publish = options.brief ? undefined : await publisher(target, repositories, context, examination);
  const notices = [...(target.store.notices ?? []), ...(examination.notices ?? [])];
  const coverage = coverageOf(subject, examination, options.workspace !== undefined);
  const { error, noForecast } = examination;
  const published = findings.map((traced) => publish?.(traced) ?? briefly(traced, repositories));
  const verdict = verdictOf({ findings: published, error, coverage, noState });
  const bumpFor = (provider: Provider) => bumpOf(provider, examination, context);
  const steps = (): Step[] =>
    stepsFor({
      findings,
      coverage,
      bumps: new Map(examination.providers.map(({ provider }) => [provider, bumpFor(provider)])),
      bumpOf: bumpFor,
      searches: releaseSearches,
      commands: commandLinesFor(target, context.evidence.lockFile, options),
    });
  return {
    ...target.identity,
    ...(noState ? { noState } : { lineage: state.lineage, serial: String(state.serial) }),
    error,
    verdict,
    // A forecast that planned nothing has its remedy among the steps.
    steps: verdict === 'clear' ? [] : [...(error && error !== noForecast ? [DEAL_WITH_ERROR] : []), ...steps()],
    coverage,
    findings: published,
    ...(findings.length < examination.findings.length && { suppressed }),
    wayThrough: waysThrough(findings, bumpFor),
    ...(releaseSearches.length > 0 && { releaseSearches }),
    ...(notices.length > 0 && { notices }),
  };
}

function coverageOf(
  { target, noState }: ReportSubject,
  examination: Examination,
  isWorkspaceChosen: boolean,
): Coverage {
  const { state, planned, notPlanned = [] } = examination;
  const providers = examination.providers.map(({ coverage }) => coverage);
  const { otherWorkspaces = [] } = target.store;
  const providerGaps = providers.flatMap(({ provider, version, instances, replay }) => {
    if (!version && instances > 0) return `the version of ${provider} is not known`;
    const left = (replay?.notReplayed.length ?? 0) + (replay?.inferred ?? 0);
    return left > 0 ? `${count(left, 'instance')} of ${provider} could not be replayed` : [];
  });
  const gaps = [
    ...(noState ? ['there is no state yet'] : providerGaps),
    ...notPlanned.map(({ reason, addresses }) =>
      addresses.length > 0 ? `${count(addresses.length, 'instance')} could not be planned: ${reason}` : reason,
    ),
    ...(target.store.gaps ?? []),
    ...(examination.gaps ?? []),
    ...(otherWorkspaces.length > 0 && !isWorkspaceChosen ? [`${OTHER_WORKSPACES} (${listOf(otherWorkspaces)})`] : []),
  ];
  return {
    instances: state.instanceCount,
    replayed: providers.reduce((sum, { replay }) => sum + (replay?.replayed ?? 0), 0),
    ...(planned && { planned: planned.instances, plannedBy: planned.by }),
    ...(notPlanned.length > 0 && { notPlanned }),
    providers,
    ...(otherWorkspaces.length > 0 && { workspacesNotExamined: otherWorkspaces }),
    gaps,
  };
}
