// The sentences that close a report. Atlantis takes the word "fail" anywhere for a failure, so these avoid it.
import type { ProviderCoverage, ReleaseSearch, Report, Severity, TargetReport, WayThrough } from '../diagnose/report';
import { groupBy, unique } from '../support/collections';
import { oneLine } from '../support/quote';
import { count, listOf, sentences } from '../support/words';
import { nameOf } from './target-name';

const sum = <T>(items: readonly T[], amountOf: (item: T) => number | undefined): number =>
  items.reduce((total, item) => total + (amountOf(item) ?? 0), 0);

/** An error that many roots share, such as a failed sign-in, is said once. */
export function errorsOf({ errors = [], targets }: Report): string[] {
  const failed = targets.filter(({ error }) => error);
  const byError = groupBy(failed, ({ error }) => error as string);
  const said = [...byError].map(([error, those]) => {
    const namesItself = those.length === 1 && (targets.length === 1 || error.includes(those[0].source));
    return namesItself ? error : `${listOf(those.map(nameOf))}: ${error}`;
  });
  return [...errors, ...said];
}

export function describeTarget(
  target: Pick<TargetReport, 'source' | 'workspace' | 'backend' | 'lineage' | 'serial'>,
): string {
  const { source, workspace, backend, lineage, serial } = target;
  const facts = [
    backend && `${backend.type} backend ${backend.key}`.trim(),
    (backend || workspace !== 'default') && workspace && `workspace ${workspace}`,
    serial && `serial ${serial}`,
    backend && lineage && `lineage ${lineage}`,
  ].filter(Boolean);
  return oneLine(facts.length > 0 ? `${source} (${facts.join(', ')})` : source);
}

function describeWay({ avoid, version, nearestClear, patchable, passThrough }: WayThrough): string {
  const isClear = nearestClear === version;
  // A plan shows that a release stops, and not that the state is why.
  const byPlanAlone = groupBy(avoid, ({ rules }) => rules.every((rule) => rule.startsWith('plan/')));
  const versionsOf = (ranges: WayThrough['avoid'] = []): string => ranges.map(({ versions }) => versions).join(' and ');
  const inPlan = versionsOf(byPlanAlone.get(true));
  const inState = versionsOf(byPlanAlone.get(false));
  return sentences(
    inState && `${inState} cannot take the state as it is.`,
    inPlan && `${inPlan} does not get through this plan.`,
    nearestClear !== null && (isClear ? `${version} is clear.` : `The nearest clear release is ${nearestClear}.`),
    patchable && `Once the state is patched, ${version} is clear of these faults${nearestClear ? ' too' : ''}.`,
    passThrough.length > 0 && `The upgrader of ${listOf(passThrough)} gets it past that.`,
    version !== null &&
      !nearestClear &&
      !patchable &&
      passThrough.length === 0 &&
      'No later release is known to be clear.',
  );
}

function describeSearch({ provider, version, nearestClear, tried, limit, isExhaustive, error }: ReleaseSearch): string {
  const outcomes = tried.map(
    (release) => `${release.version} (${release.outcome === 'failing' ? 'not clear' : release.outcome})`,
  );
  return sentences(
    nearestClear
      ? `${provider} ${nearestClear} is the nearest clear release to ${version} that was found.`
      : `No clear release of ${provider} was found near ${version}.`,
    tried.length > 0 && `Tried ${listOf(outcomes, Infinity)}.`,
    !isExhaustive && !error && `The search stops after ${count(limit, 'release')}, so it may have missed a nearer one.`,
    error && `The search stopped: ${error}`,
  );
}

/** A root that is clear needs no way through, so it has one only on request. */
export function waysOf({ targets }: Report, verbose: boolean): string[] {
  const ways = targets
    .filter((target) => verbose || target.verdict !== 'clear')
    .flatMap((target) => {
      const searches = target.releaseSearches ?? [];
      const unsearched = target.wayThrough.filter((way) => !searches.some(({ provider }) => provider === way.provider));
      const texts = [
        ...searches.map(describeSearch),
        ...unsearched.map((way) => `${way.provider} ${describeWay(way)}`),
      ];
      return texts.map((text) => ({ target, text }));
    });
  return [...groupBy(ways, ({ text }) => text)].map(([text, alike]) =>
    targets.length > 1 ? `${listOf(alike.map(({ target }) => nameOf(target)))}: ${text}` : text,
  );
}

/** What was found and what was looked at, in one line. It never says "healthy". */
export function closingLine(report: Report): string {
  const read = report.targets.filter(({ serial, noState }) => serial !== undefined || noState);
  const [only] = report.targets.length === 1 ? read : [];
  const excluded = report.excluded !== undefined && `Excluded: ${count(report.excluded, 'folder')}.`;
  if (report.targets.length === 0)
    return sentences(report.errors ? 'Nothing was examined.' : 'No root to examine.', excluded);
  if (read.length === 0) return sentences('No state was examined.', excluded);
  const unread = report.targets.length - read.length;
  const unapplied = read.filter(({ noState }) => noState).length;
  const instances = count(
    sum(read, ({ coverage }) => coverage.instances),
    'instance',
  );
  const otherWorkspaces = unique(read.flatMap(({ coverage }) => coverage.workspacesNotExamined ?? []));
  const providers = read.flatMap(({ coverage }) => coverage.providers);
  return oneLine(
    sentences(
      only?.error !== undefined && 'The run did not finish.',
      only?.noState
        ? `${describeTarget(only)} has no state yet. ${tally(read)} in its configuration.`
        : `${tally(read)} in ${instances} of ${only ? describeTarget(only) : count(read.length - unapplied, 'state')}.`,
      unread > 0 && `${count(unread, 'state')} could not be read.`,
      !only && unapplied > 0 && `No state yet in ${count(unapplied, 'root')}.`,
      describeSuppressed(read),
      describeVersions(providers),
      otherWorkspaces.length > 0 && `Workspaces not examined: ${listOf(otherWorkspaces)} (--all-workspaces).`,
      excluded,
      describeDepth(read),
    ),
  );
}

export function tally(targets: readonly TargetReport[]): string {
  const of = (severity: Severity): number =>
    sum(targets, ({ findings }) => sum(findings, (f) => Number(f.severity === severity)));
  const [errors, warnings, notes] = [of('error'), of('warning'), of('info')];
  const faults = [errors > 0 && count(errors, 'error'), warnings > 0 && count(warnings, 'warning')].filter(Boolean);
  return listOf(
    [...(faults.length > 0 ? faults : ['No known faults']), notes > 0 && count(notes, 'note')].filter(
      Boolean,
    ) as string[],
  );
}

function describeSuppressed(targets: readonly TargetReport[]): string | undefined {
  const reasons = { ignored: 'ignored', baseline: 'in the baseline', beforeBump: 'there before the bump' } as const;
  const parts = (Object.keys(reasons) as (keyof typeof reasons)[]).flatMap((reason) => {
    const total = sum(targets, ({ suppressed }) => suppressed?.[reason]);
    return total > 0 ? `${total} ${reasons[reason]}` : [];
  });
  return parts.length > 0 ? `Left out: ${listOf(parts)}.` : undefined;
}

function describeVersions(providers: readonly ProviderCoverage[]): string {
  const origins = { option: '--provider', 'lock file': 'lock file', constraint: 'exact constraint' };
  const judged = providers.flatMap(({ provider, version, versionFrom, rules }) =>
    versionFrom
      ? `${provider} ${version} (${origins[versionFrom]}, ${rules > 0 ? count(rules, 'rule') : 'no rules'})`
      : [],
  );
  const unknown = unique(providers.filter(({ version }) => !version).map(({ provider }) => provider));
  return sentences(
    judged.length > 0 && `Judged ${listOf(unique(judged), 8)}.`,
    unknown.length > 0 && `Version unknown for ${listOf(unknown)} (--provider).`,
  );
}

function describeDepth(targets: readonly TargetReport[]): string {
  const coverages = targets.map(({ coverage }) => coverage);
  const replay = describeReplay(coverages.flatMap(({ providers }) => providers));
  const planned = count(
    sum(coverages, ({ planned }) => planned),
    'instance',
  );
  const inPart = coverages.some(({ notPlanned }) => notPlanned?.length) ? '; some of the plan was not checked' : '';
  if (coverages.some(({ plannedBy }) => plannedBy === 'plan')) {
    const hasNoResult = targets.every(({ error, coverage }) => error && !coverage.planned);
    return hasNoResult ? 'No plan was completed.' : `Planned ${planned}${inPart || ' with a real refresh'}.`;
  }
  if (coverages.some(({ plannedBy }) => plannedBy === 'forecast')) {
    return sentences(
      replay,
      `Forecast the plan of ${planned}${inPart}.`,
      'A forecast cannot see the refresh, so still run a plan.',
    );
  }
  return replay
    ? `${replay} The configuration was not validated, and no plan was forecast (--forecast).`
    : 'No provider was run, and the configuration was not validated (--forecast).';
}

function describeReplay(providers: readonly ProviderCoverage[]): string | undefined {
  const byProvider = [
    ...groupBy(
      providers.filter(({ instances }) => instances > 0),
      ({ provider }) => provider,
    ),
  ];
  const [replayed, others] = [true, false].map((was) =>
    byProvider.filter(([, all]) => all.some(({ replay }) => replay) === was),
  );
  if (!replayed?.length) return undefined;
  const counts = replayed.map(([provider, all]) => {
    const left = sum(all, ({ replay }) => replay?.notReplayed.length);
    const inferred = sum(all, ({ replay }) => replay?.inferred);
    const rest = [inferred > 0 && `${inferred} inferred`, left > 0 && `${left} not checked`].filter(Boolean).join(', ');
    return `${sum(all, ({ replay }) => replay?.replayed)} of ${provider}${rest && ` (${rest})`}`;
  });
  const isCut = providers.every(({ replay }) => !replay || replay.networkCut);
  return sentences(
    `Replayed ${listOf(counts, 8)}, ${isCut ? 'with the network cut off' : 'with blocked proxies only, because the network could not be cut off'}.`,
    others !== undefined && others.length > 0 && `Not replayed: ${listOf(others.map(([provider]) => provider))}.`,
  );
}
