import { relative, sep } from 'node:path';
import picomatch from 'picomatch';

/** Tests directories against globs that are relative to `base`. */
export function folderMatcher(patterns: readonly string[], base: string): (folder: string) => boolean {
  const matches = picomatch(
    patterns.map((pattern) => pattern.replace(/(?<=.)\/$/, '')),
    { dot: true },
  );
  return (folder) => matches(relative(base, folder).replaceAll(sep, '/') || '.');
}

/** Only `*` is special, since addresses are full of brackets. It runs in linear time. */
export function matchesWildcard(pattern: string, text: string): boolean {
  const [first = '', ...rest] = pattern.split('*');
  const last = rest.pop();
  if (last === undefined) return text === first;
  let at = text.startsWith(first) ? first.length : -1;
  for (const part of rest) {
    const found = at < 0 ? -1 : text.indexOf(part, at);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && text.length - last.length >= at && text.endsWith(last);
}
