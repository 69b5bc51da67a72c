// What to do about a root, in order: first the release that has the fix, then the configuration, then the patch.
// A step's text names no root and no instance, so that roots with the same steps can share them.
import { mayContain } from '../rules/ranges';
import { groupBy, unique } from '../support/collections';
import { listOf, sentences } from '../support/words';
import { displayName, type Provider } from '../terraform/provider-address';
import type { Version } from '../terraform/version';
import { type Bump, isPending } from './bump';
import type { CommandLines } from './command-lines';
import { asVersion, betterRelease, isInvalidConfiguration, obstaclesOf } from './obstacles';
import { type Goals, oldVersionFlags, patchStepsFor, providerFlags, rollbackSteps, viaSteps } from './repair-steps';
import type { Coverage, ReleaseSearch, Step } from './report';
import type { TracedFinding } from './traced-finding';

export interface Situation {
  /** Without those that the policy leaves out. */
  readonly findings: readonly TracedFinding[];
  readonly coverage: Coverage;
  readonly bumps: ReadonlyMap<Provider, Bump>;
  bumpOf(provider: Provider): Bump;
  readonly commands: CommandLines;
  readonly searches: readonly ReleaseSearch[];
}

export function stepsFor(situation: Situation): Step[] {
  const { findings, coverage, bumps, bumpOf, commands } = situation;
  const goals = new Map<string, Version>();
  for (const [provider, { to, isProposed, from }] of bumps) {
    if (to && (isProposed || !from)) goals.set(displayName(provider), to);
  }
  const serious = findings.filter(({ finding }) => finding.severity !== 'info');
  const releases = new Map<Provider | undefined, Version>();
  for (const [provider, obstacles] of obstaclesOf(findings)) {
    const { to } = bumpOf(provider);
    const better = to && serious.some((traced) => traced.provider === provider) && betterRelease(to, obstacles);
    if (better) releases.set(provider, better);
  }
  // A release that was tried and found clear beats one that the rules suggest.
  const searched = new Set<Provider | undefined>();
  for (const provider of bumps.keys()) {
    const found = situation.searches.find((search) => search.provider === displayName(provider))?.nearestClear;
    if (!found) continue;
    releases.set(provider, asVersion(found));
    searched.add(provider);
  }
  const judged: Goals = new Map(goals);
  for (const [provider, release] of releases) goals.set(displayName(provider as Provider), release);
  const left = serious.filter(({ provider, ranges, rule }) => {
    const release = releases.get(provider);
    if (!release || rule.kind === 'core') return true;
    return !searched.has(provider) && (ranges.length === 0 || ranges.some((range) => mayContain(range, release)));
  });
  const hasMerge = releases.size > 0 || [...bumps.values()].some(isPending);
  const whenOf = ({ finding }: TracedFinding): Step['when'] => (hasMerge && finding.fix?.when) || 'before';
  const patched = left.filter(({ patch, rule }) => patch && !rule.hasRollback);
  const stepped = left.filter(({ patch, rule }) => !patch && rule.via);
  const patchSteps = (when: Step['when']): Step[] =>
    patchStepsFor(
      patched.filter((traced) => whenOf(traced) === when),
      when,
      goals,
      situation,
    );
  const rollbacks = rollbackSteps(serious, judged, goals, situation);
  const moves = [...bumps].some(([, { isProposed }]) => isProposed) || releases.size > 0;

  return [
    ...gapSteps(coverage),
    ...[...releases].map(([provider, release]) => releaseStep(provider as Provider, release, situation, goals)),
    ...adviceSteps(
      left.filter(({ patch, rule }) => (!patch || rule.hasRollback) && !rule.via),
      situation,
      goals,
    ),
    ...rollbacks.filter(({ when }) => when === 'before'),
    ...patchSteps('before'),
    ...(moves ? [lockStep(goals, commands)] : []),
    ...rollbacks.filter(({ when }) => when === 'after'),
    ...viaSteps(stepped, hasMerge ? 'after' : 'before', goals, situation),
    ...patchSteps('after'),
    ...(serious.length > 0 ? [planStep(hasMerge ? 'after' : 'before', commands)] : []),
  ];
}

function depthFlags({ plannedBy, providers }: Coverage): string[] {
  if (plannedBy === 'forecast') return ['--forecast'];
  return providers.some(({ replay }) => replay) ? ['--replay'] : [];
}

function checkAgain(situation: Situation, goals: Goals, ...more: string[]): string | undefined {
  const { coverage, commands } = situation;
  const command = coverage.plannedBy === 'plan' ? 'plan' : 'check';
  return commands.tfdoctor(
    command,
    ...providerFlags(goals),
    ...oldVersionFlags(situation),
    ...depthFlags(coverage),
    ...more,
  );
}

function gapSteps({ providers, notPlanned = [] }: Coverage): Step[] {
  const unknown = providers
    .filter(({ version, instances }) => !version && instances > 0)
    .map(({ provider }) => provider);
  const unreplayed = providers.some(({ replay }) => replay && replay.notReplayed.length + replay.inferred > 0);
  const texts = [
    unknown.length > 0 && `Commit a lock file, or pass --provider: the version of ${listOf(unknown)} is not known.`,
    ...unique(notPlanned.map(({ remedy }) => remedy)),
    unreplayed && 'Replay left some instances out. Run `tfdoctor plan`, which covers them with your credentials.',
  ];
  return texts.flatMap((text) => (text ? { when: 'before', text } : []));
}

const releaseStep = (provider: Provider, release: Version, situation: Situation, goals: Goals): Step => ({
  when: 'before',
  text: `Use ${displayName(provider)} ${release.text}, which does not have the fault, in place of ${situation.bumpOf(provider).to?.text}. Check that release too.`,
  command: checkAgain(situation, goals),
});

function adviceSteps(findings: readonly TracedFinding[], situation: Situation, goals: Goals): Step[] {
  return [...groupBy(findings, ({ finding }) => finding.advice)].map(([advice, alike]): Step => {
    const text = sentences(`${listOf(unique(alike.map(({ finding }) => finding.title)), 2)}.`, advice);
    if (alike.some(isInvalidConfiguration)) {
      const again = 'Then check again, because an invalid line can hide other faults.';
      return { when: 'before', text: sentences(text, again), command: checkAgain(situation, goals) };
    }
    // No rule knows which release has the fix, so the provider itself is asked.
    const hasNoRule = alike.some(
      ({ rule }) => rule.kind !== 'core' && rule.kind !== 'provider' && rule.effect === 'panic',
    );
    return {
      when: 'before',
      text,
      command:
        hasNoRule && situation.searches.length === 0 ? checkAgain(situation, goals, '--find-release') : undefined,
    };
  });
}

function lockStep(goals: Goals, commands: CommandLines): Step {
  const releases = listOf([...goals].map(([name, { text }]) => `${name} ${text}`));
  const command = commands.terraform('init', '-upgrade');
  const text = sentences(
    `Require exactly ${releases} in the configuration, and update the lock file.`,
    command && 'If that moves another provider too, check again.',
  );
  return { when: 'before', text, command };
}

const planStep = (when: Step['when'], commands: CommandLines): Step => ({
  when,
  text: 'Plan, and read the plan before you apply it.',
  command: commands.terraform('plan'),
});
