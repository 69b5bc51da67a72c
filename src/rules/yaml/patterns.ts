export interface Match {
  readonly start: number;
  readonly end: number;
  readonly groups: readonly (string | null | undefined)[];
}

export type Pattern = (text: string) => Match | undefined;
export type PatternCompiler = (source: string) => Pattern;

/** JavaScript's own patterns, for the built-in rules. Those are tested, and this avoids loading RE2. */
export const nativePatterns: PatternCompiler = (source) => {
  const expression = source.startsWith('(?i)') ? new RegExp(source.slice(4), 'i') : new RegExp(source);
  return (text) => {
    const groups = expression.exec(text);
    return groups ? { start: groups.index, end: groups.index + groups[0].length, groups } : undefined;
  };
};

/** For users' rules. RE2 runs in linear time, so no pattern can hang a run. */
export const linearPatterns: PatternCompiler = (source) => {
  const { RE2JS } = require('re2js') as typeof import('re2js');
  const expression = RE2JS.compile(source);
  return (text) => {
    const matcher = expression.matcher(text);
    if (!matcher.find()) return undefined;
    const groups = Array.from({ length: matcher.groupCount() + 1 }, (_, index) => matcher.group(index));
    return { start: matcher.start(), end: matcher.end(), groups };
  };
};
