import type { ExplainedMatch, Explanation, LogSummary } from '../explain/explanation';
import { oneLine } from '../support/quote';
import { count, listOf, sentences } from '../support/words';
import { type Look, wrap } from './terminal';

const MOST_ADDRESSES = 20;

export function renderExplanation({ matches, log }: Explanation, hasState: boolean, look: Look): string {
  const blocks =
    matches.length > 0 ? matches.map((match) => matchBlock(match, hasState, look)) : [unknownBlock(log, look)];
  if (log.bystanders > 0) {
    blocks.push(
      wrap(
        `The log blames ${count(log.bystanders, 'instance')} for being under way when the provider died. That says nothing about the cause.`,
        look,
        '',
      ),
    );
  }
  return `${blocks.map((block) => block.join('\n')).join('\n\n')}\n`;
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
    ? 'No instance of this state has the fault. It may take a plan or an inventory to tell.'
    : 'To name the guilty instances, add --state.';
  return [
    `${look.paint('bold', oneLine(title))} ${look.paint('dim', `[${oneLine(rule)}]`)}`,
    ...(provider ? [`  Provider: ${oneLine(provider)} ${version ?? '(the log gives no version)'}`] : []),
    ...(addresses.length > 0 ? addressLines(addresses) : provider ? wrap(none, look) : []),
    '',
    ...wrap(message, look),
    ...wrap(`What to do: ${advice}`, look),
    ...(link ? [`  ${look.paint('dim', oneLine(link))}`] : []),
  ];
}

function unknownBlock({ crashed, panic, errors, addresses, command }: LogSummary, look: Look): string[] {
  if (crashed.length === 0 && !panic && errors === 0) return ['This log shows no crash and no error of Terraform.'];
  const facts = sentences(
    crashed.length > 0 &&
      `Crashed: ${listOf(crashed.map(({ provider, version }) => `${provider} ${version ?? ''}`.trim()))}.`,
    panic !== null &&
      `Panic: ${panic.kind ?? 'one that the program raised itself'}${panic.frames.length > 0 ? `, in ${panic.frames.join(', called from ')}` : ''}.`,
    errors > 0 && `The log has ${count(errors, 'error')}${addresses.length > 0 ? ', at:' : '.'}`,
  );
  return [
    look.paint('bold', 'No rule knows this failure.'),
    ...wrap(facts, look),
    ...addressLines(addresses),
    '',
    '  If it happens while the state is read, replay names the instance:',
    `    ${oneLine(command)}`,
  ];
}
