import type { ExplainedMatch, Explanation, Problem } from '../explain/explanation';
import { type Group, groupBy, unique } from '../support/collections';
import { oneLine } from '../support/quote';
import { type Look, wrap } from './terminal';

const MOST_ADDRESSES = 20;

export function renderExplanation({ matches, problems }: Explanation, hasState: boolean, look: Look): string {
  const alike = groupBy(problems, ({ phase, summary, next }) => `${phase} ${summary} ${next}`);
  const blocks = [
    ...[...alike.values()].map((same) => problemBlock(same, look)),
    ...matches.map((match) => matchBlock(match, hasState, look)),
  ];
  if (blocks.length === 0) return 'This log shows no crash, no error of Terraform and no replacement.\n';
  if (matches.length === 0)
    blocks.push([`No rule knows ${problems.length === 1 ? 'this failure' : 'these failures'}.`]);
  return `${blocks.map((block) => block.join('\n')).join('\n\n')}\n`;
}

function problemBlock(same: Group<Problem>, look: Look): string[] {
  const [{ phase, summary, frames = [], next }] = same;
  // A command must stay on one line, to be pasted.
  const [advice = '', command] = next.split(/ (?=`tfdoctor [^`]*`$)/);
  return [
    `${look.paint('bold', oneLine(summary))} ${look.paint('dim', `[phase: ${phase}]`)}`,
    ...addressLines(unique(same.flatMap(({ addresses }) => addresses))),
    ...frames.map((frame, depth) => `  ${depth === 0 ? 'in' : 'called from'} ${oneLine(frame)}`),
    ...wrap(`Next: ${advice}`, look),
    ...(command ? [`    ${look.paint('cyan', oneLine(command.slice(1, -1)))}`] : []),
  ];
}

function addressLines(addresses: readonly string[]): string[] {
  const rest = addresses.length - MOST_ADDRESSES;
  return [
    ...addresses.slice(0, MOST_ADDRESSES).map((address) => `  - ${oneLine(address)}`),
    ...(rest > 0 ? [`  and ${rest} more (--format json lists all)`] : []),
  ];
}

function matchBlock(
  { rule, title, provider, version, message, advice, link, addresses }: ExplainedMatch,
  hasState: boolean,
  look: Look,
): string[] {
  const none = hasState
    ? 'The state alone does not show which instance it is. `tfdoctor plan` names it.'
    : 'To name the guilty instances, add --state.';
  return [
    `${look.paint('bold', `Known fault: ${oneLine(title)}`)} ${look.paint('dim', `[${oneLine(rule)}]`)}`,
    ...(provider ? [`  Provider: ${oneLine(provider)} ${version ?? '(the log gives no version)'}`] : []),
    ...(addresses.length > 0 ? addressLines(addresses) : provider ? wrap(none, look) : []),
    '',
    ...wrap(message, look),
    ...wrap(`What to do: ${advice}`, look),
    ...(link ? [`  ${look.paint('dim', oneLine(link))}`] : []),
  ];
}
