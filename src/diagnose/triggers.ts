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
export async function withTriggerRisks(
  drafts: BoundDraft[],
  root: string,
  files: ConfigurationFiles,
): Promise<BoundDraft[]> {
  if (!drafts.some(mayChangePlan)) return drafts;
  const { outsideModules } = await import('../evidence/outside-modules');
  const modules = [{ prefix: '', files }, ...outsideModules(root)].filter((module) => module.files.exist);
  if (!modules.some((module) => module.files.mayMention('replace_triggered_by'))) return drafts;
  const loaded = await Promise.all(modules.map(async (module) => ({ ...module, ...(await module.files.load()) })));
  const moves = loaded.flatMap(({ prefix, moves }) =>
    moves.map(({ from, to }) => ({ from: prefix + from, to: prefix + to })),
  );
  const watches = groupBy(
    loaded.flatMap(({ prefix, resources }) =>
      resources.flatMap(({ address, triggers }) =>
        triggers.map((name) => ({ address: prefix + address, trigger: prefix + name })),
      ),
    ),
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
