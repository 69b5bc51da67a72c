// The steps that run `tfdoctor fix`.
import { groupBy, unique } from '../support/collections';
import { listOf, sentences } from '../support/words';
import { displayName, type Provider } from '../terraform/provider-address';
import { compareTo, type Version } from '../terraform/version';
import { type Bump, isPending } from './bump';
import type { CommandLines } from './command-lines';
import { asVersion } from './obstacles';
import type { Coverage, Step } from './report';
import type { TracedFinding } from './traced-finding';

/** The version that each provider should go to, where that is not the one in its lock file. */
export type Goals = ReadonlyMap<string, Version>;

interface Root {
  readonly coverage: Coverage;
  readonly bumps: ReadonlyMap<Provider, Bump>;
  readonly commands: CommandLines;
  bumpOf(provider: Provider): Bump;
}

export const providerFlags = (goals: Goals): string[] =>
  [...goals].flatMap(([name, { text }]) => ['--provider', `${name}@${text}`]);

/** Once the lock file holds the bump, a plan would take that for the old version, and miss what the bump changes. */
export function oldVersionFlags({ coverage, bumps }: Root): string[] {
  if (!coverage.plannedBy) return [];
  return [...bumps].flatMap(([provider, bump]) =>
    isPending(bump) ? ['--from', `${displayName(provider)}@${bump.from?.text}`] : [],
  );
}

const onlyFlags = (findings: readonly TracedFinding[]): string[] =>
  unique(findings.map(({ rule }) => rule.id))
    .sort()
    .flatMap((rule) => ['--only', rule]);

const replayFlags = (findings: readonly TracedFinding[]): string[] =>
  findings.some(({ rule }) => rule.kind === 'replay') ? ['--replay'] : [];

/**
 * An unsafe patch can cause a replacement, and a forecast drops such a patch. So repeat --forecast if this run used it.
 */
const forecastFlags = (root: Root): string[] | undefined =>
  root.coverage.plannedBy === 'forecast' ? [...oldVersionFlags(root), '--forecast'] : undefined;

export function patchStepsFor(
  findings: readonly TracedFinding[],
  when: Step['when'],
  goals: Goals,
  root: Root,
): Step[] {
  const [safe, unsafe] = ['safe', 'unsafe'].map((safety) => findings.filter(({ patch }) => patch?.safety === safety));
  const step = (text: string, flags: string[]): Step => ({
    when,
    text: sentences(
      text,
      when === 'after' && 'Wait for the merge, because the old version would undo the patch or fail to read it.',
    ),
    command: root.commands.tfdoctor('fix', ...providerFlags(goals), ...flags),
  });
  const steps: Step[] = [];
  if (safe?.length) steps.push(step('Patch the state.', [...replayFlags(safe), ...onlyFlags(safe), '--yes']));
  if (unsafe?.length) {
    const flags = [...(forecastFlags(root) ?? replayFlags(unsafe)), ...onlyFlags(unsafe)];
    steps.push(step('Patch the state. These patches are unsafe, so each one asks first.', flags));
  }
  return steps;
}

/**
 * Offers a rollback as the alternative to upgrading, so it keeps the versions that were `judged`. Only `fix` reads the
 * history, so after `check` it is not known whether a rollback is possible.
 */
export function rollbackSteps(
  findings: readonly TracedFinding[],
  judged: Goals,
  goals: Goals,
  { commands, bumpOf }: Root,
): Step[] {
  const newer = findings.filter(({ rule, finding }) => rule.hasRollback && !finding.detail?.includes('(no rollback:'));
  return [...groupBy(newer, ({ provider }) => provider as Provider)].map(([provider, alike]) => {
    const bump = bumpOf(provider);
    const name = displayName(provider);
    const release = sentences(name, bump.to?.text);
    return {
      // The next apply with the newer version would upgrade them again.
      when: isPending(bump) ? 'after' : 'before',
      text: sentences(
        `If you keep ${release} instead, roll back the instances that a newer release wrote. It asks first.`,
        goals.get(name) !== judged.get(name) && 'Then skip the steps that move it to another release.',
      ),
      command: commands.tfdoctor('fix', ...providerFlags(judged), ...replayFlags(alike), ...onlyFlags(alike)),
    };
  });
}

export function viaSteps(findings: readonly TracedFinding[], when: Step['when'], goals: Goals, root: Root): Step[] {
  return [...groupBy(findings, ({ provider }) => provider as Provider)].map(([provider, alike]) => {
    const name = displayName(provider);
    const releases = unique(alike.map(({ rule }) => rule.via as string)).sort((a, b) => compareTo(asVersion(a), b));
    const via = releases.flatMap((release) => ['--via', `${name}@${release}`]);
    return {
      when,
      text: `Before the next plan, repair the state with the upgrader of ${name} ${listOf(releases)}. It asks first.`,
      command: root.commands.tfdoctor('fix', ...providerFlags(goals), ...(forecastFlags(root) ?? []), ...via),
    };
  });
}
