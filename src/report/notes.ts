// Notes in brief, for text and Markdown.
import type { Finding } from '../diagnose/report';
import { PLAN_RULES } from '../plan/rules';
import { type Group, groupBy, unique } from '../support/collections';
import { oneLine } from '../support/quote';
import { count, sentences } from '../support/words';
import { detailsOf, subjectOf, type TargetFinding } from './groups';
import { nameOf } from './target-name';

export interface NoteLine {
  readonly first: Finding;
  /** What it is about, such as "region: 31 findings in 4 roots". */
  readonly about: string;
}

/** Notes with the same key share a line. That is one line for each rule, but a plan's notes are told apart further. */
function lineKey({ rule, kind, address, path, detail }: Finding): string {
  if (kind !== 'plan') return rule;
  return rule === PLAN_RULES.update.id ? `${rule} ${path[0]}` : `${rule} ${address} ${path} ${detail}`;
}

const mayLoseObject = ({ rule }: Finding): boolean => rule === PLAN_RULES.replace.id || rule === PLAN_RULES.destroy.id;

/** A possible replacement is `urgent`, and is never left out for lack of room. */
export function noteLinesOf(
  findings: readonly TargetFinding[],
  isFleet: boolean,
): { urgent: NoteLine[]; others: NoteLine[] } {
  const notes = findings.filter(({ finding }) => finding.severity === 'info');
  const lines = [...groupBy(notes, ({ finding }) => lineKey(finding)).values()].map((members) =>
    lineOf(members, isFleet),
  );
  return {
    urgent: lines.filter(({ first }) => mayLoseObject(first)),
    others: lines.filter(({ first }) => !mayLoseObject(first)),
  };
}

function lineOf(members: Group<TargetFinding>, isFleet: boolean): NoteLine {
  const first = members[0].finding;
  const roots = unique(members.map(({ target }) => nameOf(target)));
  const where = isFleet && `in ${roots.length === 1 ? oneLine(roots.join()) : count(roots.length, 'root')}`;
  if (members.length > 1 && first.rule === PLAN_RULES.update.id) {
    return {
      first,
      about: sentences(`${oneLine(String(first.path[0]))}: ${count(members.length, 'instance')}`, where),
    };
  }
  const isSingle = members.length === 1 || first.kind === 'plan';
  const details = isSingle && detailsOf(first);
  const what = isSingle ? subjectOf(first) : count(members.length, 'finding');
  return { first, about: sentences(what, where, details && `(${details})`) };
}
