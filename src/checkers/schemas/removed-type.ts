import { MOVED_BLOCK, typeAfterMoves } from '../../evidence/configuration/moves';
import { contains } from '../../rules/ranges';
import type { FindingDraft, Rule, RuleContext, Visitor } from '../../rules/rule';
import type { Instance } from '../../state/model';
import { remember, unique } from '../../support/collections';
import { listOf, sentences } from '../../support/words';
import { compareTo, type Version } from '../../terraform/version';
import { type Cure, snippetWriter } from './snippets';
import type { Removal, SchemaTable } from './table';

const FORGET =
  'Forget the object without destroying it. A `removed` block works only while the provider still has the type, so apply it before the bump; `state rm` works afterwards too.';
const IMPORT =
  "Then import it as the new type. That type's documentation gives the form of IMPORT_ID; take its parts from `state pull` before you forget the object.";
const ALREADY_MOVED: FindingDraft = {
  certainty: 'likely',
  message:
    'A `moved` block gives it another type. That works only if the new type accepts the move, and this release is not known to.',
};

export function removedTypeRule(type: string, providers: readonly string[], table: SchemaTable): Rule {
  const removals = new Map(Object.entries(table.removals));
  const types = [...removals.keys()].sort();
  const isSampled = table.releases.length > 0;
  return {
    id: `${type}/removed-type`,
    title: 'A release of the provider removes this resource type',
    kind: 'provider',
    providers,
    types,
    effect: 'error',
    ordinary: true,
    message: 'Without the type, Terraform has no schema to read the stored instance with, which blocks every plan.',
    advice: FORGET,
    signatures: types.flatMap((name) => [
      ['no schema available for', `${name}.`],
      [`does not support resource type "${name}"`],
    ]),
    evidence: {
      basis: isSampled ? 'reproduced' : 'source',
      note: isSampled
        ? `The types come from the builds of ${listOf(table.releases, Infinity)}. Releases between and after those are settled from upgrade guides and source.`
        : 'The types come from the documentation and the source at each release.',
      links: unique([...removals.values()].map(({ link }) => link)),
    },
    needsConfiguration: ({ kinds }, _, files) =>
      kinds.some((kind) => removals.has(kind.type)) && files.mayMention(MOVED_BLOCK),
    create: (context) => visitor(removals, context),
  };
}

function visitor(removals: ReadonlyMap<string, Removal>, { evidence, version, report }: RuleContext): Visitor {
  const removalsNow = new Map<string, Removal>();
  const drafts = new Map<string, FindingDraft>();
  const snippetOf = snippetWriter();
  return {
    resource(resource) {
      const { type, instances } = resource;
      const removal = remember(removalsNow, type, () => removalAt(version, type, removals));
      const isBlocked = (instance: Instance): boolean =>
        Boolean(removal.blockedBy && instance.attribute(removal.blockedBy));
      // A `moved` block moves all of a resource's instances, so one that cannot move blocks the others.
      const canMove = !instances.some(isBlocked);
      const newType = typeAfterMoves(resource, evidence.configuration?.moves ?? []);
      const isMoved = canMove && newType !== type;
      if (isMoved && acceptsMoves(removal, version) && removal.successors.includes(newType)) return;
      const moved = isMoved && version && contains(removal, version) ? ALREADY_MOVED : undefined;
      const usualCure = cureOf(removal, version, canMove);
      for (const subject of instances) {
        const cure = isBlocked(subject) ? 'forget' : usualCure;
        const draft = remember(drafts, `${type} ${cure} ${canMove}`, () => draftOf(removal, cure, canMove));
        report({ ...draft, ...moved, subject, snippet: cure && snippetOf(subject, cure, removal) });
      }
    },
  };
}

/** If this version has removed a successor too, that successor's own successors are named instead. */
function removalAt(version: Version | undefined, type: string, removals: ReadonlyMap<string, Removal>): Removal {
  const removal = removals.get(type) as Removal;
  const successors = removal.successors.flatMap((successor) => {
    const own = removals.get(successor);
    return own && !own.fixed && version && contains(own, version) ? own.successors : successor;
  });
  return { ...removal, successors };
}

const acceptsMoves = ({ movableSince }: Removal, version: Version | undefined): boolean =>
  version !== undefined && movableSince !== undefined && compareTo(version, movableSince) >= 0;

/** Returns undefined for a type that a later release restores. The cure is then to skip the releases that lack it. */
function cureOf(removal: Removal, version: Version | undefined, canMove: boolean): Cure | undefined {
  if (removal.fixed) return undefined;
  const canChooseRelease = !version || !contains(removal, version);
  if (canMove && removal.movableSince && (canChooseRelease || acceptsMoves(removal, version))) return 'move';
  return removal.successors.length > 0 ? 'import' : 'forget';
}

function draftOf(removal: Removal, cure: Cure | undefined, canMove: boolean): FindingDraft {
  const { introduced, fixed, provider, successors, movableSince, remark, link } = removal;
  const move = `With ${movableSince} or later, a \`moved\` block carries the object over to the new type.`;
  const advice = {
    keep: 'That release has the type again.',
    forget: FORGET,
    import: sentences(FORGET, IMPORT, canMove && movableSince && move),
    move: `${move} Rewrite its resource block in the same change as the bump.`,
  }[cure ?? 'keep'];
  return {
    versions: [{ introduced, fixed, provider }],
    detail: cure !== 'forget' && successors.length > 0 ? `now ${successors.join(' or ')}` : undefined,
    advice: sentences(advice, remark),
    link,
  };
}
