// A patch can make the next plan update its instance, and `replace_triggered_by` turns that into a replacement.
import type { ConfigurationFiles } from '../evidence/configuration/model';
import { addressAfterMoves } from '../evidence/configuration/moves';
import { Instance } from '../state/model';
import { groupBy } from '../support/collections';
import { listOf, sentences } from '../support/words';
import type { BoundDraft } from './run-rules';

/** The patch of a core rule mends the file, and leaves alone what a plan compares. */
const mayChangePlan = ({ bound, draft }: BoundDraft): boolean =>
  draft.patch !== undefined && bound.rule.kind !== 'core';

/** Marks a patch as unsafe where another resource is replaced whenever the patched one changes. */
export async function withTriggerRisks(drafts: BoundDraft[], files: ConfigurationFiles): Promise<BoundDraft[]> {
  if (!drafts.some(mayChangePlan) || !files.exist || !files.mayMention('replace_triggered_by')) return drafts;
  const { resources, moves } = await files.load();
  const watches = groupBy(
    resources.flatMap(({ address, triggers }) => triggers.map((trigger) => ({ address, trigger }))),
    ({ trigger }) => trigger,
  );
  return drafts.map((found) => {
    const { subject, patch } = found.draft;
    if (!patch || !mayChangePlan(found) || !(subject instanceof Instance)) return found;
    const watchers = watches.get(addressAfterMoves(subject.resource, moves));
    if (!watchers) return found;
    const names = listOf([...new Set(watchers.map(({ address }) => address))]);
    const risk = sentences(
      patch.risk,
      `The replace_triggered_by of ${names} names this resource, so the next apply may replace that too.`,
    );
    return { ...found, draft: { ...found.draft, patch: { ...patch, safety: 'unsafe', risk } } };
  });
}
