// A patch can make the next plan update its instance, and `replace_triggered_by` turns that into a replacement.
import type { ConfigurationFiles } from '../evidence/configuration/model';
import { addressAfterMoves } from '../evidence/configuration/moves';
import type { Downloads } from '../evidence/evidence';
import { Instance } from '../state/model';
import { groupBy } from '../support/collections';
import { listOf, sentences } from '../support/words';
import type { BoundDraft } from './run-rules';

/** The patch of a core rule mends the file, and leaves alone what a plan compares. */
const mayChangePlan = ({ bound, draft }: BoundDraft): boolean =>
  draft.patch !== undefined && bound.rule.kind !== 'core';

const TRIGGER_OR_CALL = /replace_triggered_by|\bmodule\b/;

const UNSEEN =
  "This resource's module has not been downloaded, so a replace_triggered_by in it cannot be ruled out. That would " +
  'make the next apply replace another resource. Run `init` in the root, and check again.';

/** Marks a patch as unsafe where another resource is, or may be, replaced whenever the patched one changes. */
export async function withTriggerRisks(
  drafts: BoundDraft[],
  root: string,
  files: ConfigurationFiles,
  downloads?: Downloads,
): Promise<BoundDraft[]> {
  if (!drafts.some(mayChangePlan)) return drafts;
  const { outsideModules } = await import('../evidence/outside-modules');
  const outside = outsideModules(root, downloads);
  const isUnitUnseen = outside.some(({ prefix, files }) => !prefix && !files.exist);
  const modules = [{ prefix: '', files }, ...outside].filter((module) => module.files.exist);
  if (!isUnitUnseen && !modules.some((module) => module.files.mayMention(TRIGGER_OR_CALL))) return drafts;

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
  const unseen = loaded
    .flatMap(({ prefix, modules }) => modules.flatMap(({ address, origin }) => (origin ? `${prefix}${address}.` : [])))
    .filter((called) => !modules.some(({ prefix }) => prefix === called));

  // A trigger can name only the resources of its own module.
  function riskAt(address: string): string | undefined {
    const watchers = watches.get(address);
    if (!watchers) return isUnitUnseen || unseen.some((prefix) => address.startsWith(prefix)) ? UNSEEN : undefined;
    const names = listOf([...new Set(watchers.map(({ address }) => address))]);
    return `The replace_triggered_by of ${names} names this resource, so the next apply may replace that too.`;
  }
  return drafts.map((found) => {
    const { subject, patch } = found.draft;
    if (!patch || !mayChangePlan(found) || !(subject instanceof Instance)) return found;
    const added = riskAt(addressAfterMoves(subject.resource, moves));
    if (!added) return found;
    const risk = sentences(patch.risk, added);
    return { ...found, draft: { ...found.draft, patch: { ...patch, safety: 'unsafe', risk } } };
  });
}
