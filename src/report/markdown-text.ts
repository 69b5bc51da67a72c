// Keeps users' text plain text in Markdown.
import { oneLine, printable } from '../support/quote';

const fenceFor = (text: string, least: number): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), least));

export function codeSpan(text: string): string {
  const fence = fenceFor(text, 1);
  const padding = fence.length > 1 ? ' ' : '';
  return fence + padding + oneLine(text) + padding + fence;
}

export function codeBlock(text: string): string {
  const fence = fenceFor(text, 3);
  return `${fence}\n${printable(text)}\n${fence}`;
}

/** Prose whose only markup is `code`. */
export const prose = (text: string): string =>
  oneLine(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? codeSpan(part) : escaped(part)))
    .join('');

/** GitLab obeys a line of a comment that starts with a slash, such as "/merge". */
const escaped = (text: string): string =>
  text
    .replace(/[\\`*[\]<>|~&$#]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=/]/gi, '\\$&')
    // A word joiner keeps a name from notifying whoever has it.
    .replace(/(?<!\w)@(?=\w)/g, '@\u2060');
