// The replacements in the text of a plan.
import { groupBy, unique } from '../support/collections';
import { INSTANCE } from './logged-errors';

export interface Replacement {
  readonly address: string;
  readonly type: string;
  /** Top-level names only: the keys below them may be the user's own text. */
  readonly attributes: readonly string[];
}

const HEADING = new RegExp(
  String.raw`^\s*(?:# )?${INSTANCE}(?: (?:is tainted, so )?must be replaced| will be replaced|: Plan to replace)`,
);
/** Any instance's heading ends the instance before it. */
const SECTION = /^(?=[ \t]{0,12}# [\w-]+\.\S.{0,2000}? (?:must|will|has|is) |[ \t]*\S.{0,2000}?: Plan to )/m;
/** Atlantis moves the sign of a change to the start of the line. */
const ARGUMENT = /^((?:[-+~!](?= ))?\s*(?:[-+~/]{1,3} )?)([a-z_][\w-]*)\s+[={]/;

export function replacementsIn(log: string): Replacement[] {
  const all = log.split(SECTION).flatMap((section) => {
    const [, address, type] = HEADING.exec(section) ?? [];
    return address && type ? { address, type, attributes: forcingAttributes(section.split('\n')) } : [];
  });
  // A job that plans and then applies shows the plan twice.
  return [...groupBy(all, ({ address, attributes }) => `${address} ${attributes}`).values()].map(([first]) => first);
}

function forcingAttributes(lines: readonly string[]): string[] {
  const forcing: string[] = [];
  let top: { column: number; name: string } | undefined;
  let heredocEnd: string | undefined;
  for (const line of lines) {
    // The lines of a long text are the user's own, whatever they look like.
    if (heredocEnd && !line.trimStart().startsWith(heredocEnd)) continue;
    heredocEnd = / <<-?(EOT)\b/.exec(line)?.[1];
    const [, lead, name] = ARGUMENT.exec(line) ?? [];
    if (lead !== undefined && name && (!top || lead.length <= top.column)) top = { column: lead.length, name };
    if (top && line.trimEnd().endsWith('# forces replacement')) forcing.push(top.name);
  }
  return unique(forcing);
}
