// Joins the targets into one report, and adds the errors and notices that concern the whole run.

import { ESTATE_RULES } from '../diagnose/estate-notes';
import type { Report, TargetReport } from '../diagnose/report';
import { readLockFile } from '../evidence/lock-file';
import type { ProviderChoice } from '../evidence/provider-versions';
import { PLAN_RULES } from '../plan/rules';
import { REPLAY_RULES } from '../replay/rules';
import type { RuleInfo } from '../rules/rule';
import { unique } from '../support/collections';
import { describeError, orElse } from '../support/errors';
import { parseProvider } from '../terraform/provider-address';
import type { Examiner } from './examiner';
import type { Scope } from './scope';

/** The rules that have no checker, because a depth or the command itself finds them. */
export const DEPTH_RULES: readonly RuleInfo[] = [
  ...ESTATE_RULES,
  ...Object.values(REPLAY_RULES),
  ...Object.values(PLAN_RULES),
];

/** `leftovers` say what could not be cleaned up. */
export function conclude(
  targets: readonly TargetReport[],
  scope: Scope,
  { choices, depths }: Pick<Examiner, 'choices' | 'depths'>,
  leftovers: readonly string[] = [],
): Report {
  const { shard, excluded } = scope;
  const errors = unmetChoices(choices, targets, scope).map(
    ({ text }) => `no state, plan, configuration or lock file here names the provider in ${text}.`,
  );
  const unrun = DEPTH_RULES.filter(({ kind }) => !depths.some((depth) => depth.kind === kind)).map(({ id }) => id);
  const notices = unique([
    ...(scope.notices ?? []),
    ...targets.flatMap((target) => target.notices ?? []),
    ...leftovers,
  ]);
  try {
    if (errors.length === 0) notices.push(...policyNotices(targets, scope, unrun));
  } catch (error) {
    // If the baseline cannot be written, the report must still be printed.
    errors.push(describeError(error));
  }
  return {
    reportVersion: 1,
    targets: targets.map(({ notices: _, ...target }) => target),
    ...(errors.length > 0 && { errors }),
    ...(notices.length > 0 && { notices }),
    ...(excluded > 0 && { excluded }),
    ...(shard && { shard }),
  };
}

export const isNamedBy = (choice: ProviderChoice, { coverage }: TargetReport): boolean =>
  coverage.providers.some(({ provider }) => {
    const parsed = parseProvider(provider);
    return parsed !== undefined && choice.names(parsed);
  });

/** The choices that no root uses. These are errors, so that a mistyped provider does not pass as clear. */
function unmetChoices(
  choices: readonly ProviderChoice[],
  targets: readonly TargetReport[],
  { passedOver }: Scope,
): ProviderChoice[] {
  // A target that could not be read may be the one that names the provider.
  if (targets.some(({ error }) => error)) return [];
  const isLockedElsewhere = (choice: ProviderChoice): boolean =>
    passedOver.some(({ folder }) =>
      orElse([], () => readLockFile(folder) ?? []).some(({ provider }) => choice.names(provider)),
    );
  return choices.filter((choice) => !targets.some((target) => isNamedBy(choice, target)) && !isLockedElsewhere(choice));
}

function policyNotices(targets: readonly TargetReport[], scope: Scope, unrunRules: readonly string[]): string[] {
  const { config, baseline } = scope.policy;
  const isComplete =
    scope.passedOver.length === 0 && !targets.some(({ error, coverage }) => error || coverage.workspacesNotExamined);
  const reach = { roots: scope.roots.map(({ folder }) => folder), tops: isComplete ? scope.tops : [], unrunRules };
  return [...(config?.ignores.staleNotices(reach) ?? []), ...(baseline?.conclude(targets, unrunRules) ?? [])];
}
