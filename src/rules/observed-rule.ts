import type { Effect, RuleInfo, RuleKind } from './rule';

/** Makes the rules of one depth. They have no checker, since running the real provider is the check. */
export const observedRules =
  (kind: RuleKind, howFound: string) =>
  (slug: string, title: string, effect: Effect, message: string, advice: string): RuleInfo => ({
    id: `${kind}/${slug}`,
    kind,
    title,
    providers: [],
    effect,
    message,
    advice,
    evidence: { basis: 'reproduced', note: howFound, links: [] },
  });
