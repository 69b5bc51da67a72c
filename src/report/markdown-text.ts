// Escapes users' text for Markdown.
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

/** Escapes prose, and keeps its `code` spans. */
export const prose = (text: string): string =>
  oneLine(text)
    .split(/`([^`]+)`/)
    .map((part, index) => (index % 2 === 1 ? codeSpan(part) : escaped(part)))
    .join('');

/** This also escapes a leading slash, because GitLab runs a line such as "/merge" as a command. */
const escaped = (text: string): string =>
  text
    .replace(/[\\`*[\]<>|~&$#]|(?<![a-z\d])_|_(?![a-z\d])|^[-+=/]/gi, '\\$&')
    // A word joiner after the @ keeps the text from mentioning a user.
    .replace(/(?<!\w)@(?=\w)/g, '@\u2060');
