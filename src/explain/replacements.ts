// The replacements in the text of a plan.
import { unique } from '../support/collections';
import { INSTANCE } from './logged-errors';

export interface Replacement {
  readonly address: string;
  readonly type: string;
  /** Top-level names only: the keys below them may be the user's own text. */
  readonly attributes: readonly string[];
}

const HEADING = new RegExp(
  String.raw`^\s*(?:# )?${INSTANCE}(?: must be replaced| will be replaced due to changes|: Plan to replace)`,
);
const ARGUMENT = /^(\s*(?:[-+~/]{1,3} )?)([a-z_][\w-]*)\s+[={]/;

export function replacementsIn(log: string): Replacement[] {
  return log.split(/^(?=\s{0,8}# \S+[^\n]* (?:must|will|has|is) |\S+: Plan to )/m).flatMap((section) => {
    const [, address, type] = HEADING.exec(section) ?? [];
    return address && type ? { address, type, attributes: forcingAttributes(section.split('\n')) } : [];
  });
}

function forcingAttributes(lines: readonly string[]): string[] {
  const forcing: string[] = [];
  let top: { column: number; name: string } | undefined;
  for (const line of lines) {
    const [, lead, name] = ARGUMENT.exec(line) ?? [];
    if (lead !== undefined && name && (!top || lead.length <= top.column)) top = { column: lead.length, name };
    if (top && /# forces replacement\s*$/.test(line)) forcing.push(top.name);
  }
  return unique(forcing);
}
