// Names, keys and paths come from users' files. These functions escape them, so that they are never run or obeyed.

// biome-ignore lint/suspicious/noControlCharactersInRegex: finding them is the point
const UNPRINTABLE = /[\x00-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffe\uffff]/g;

export const unicodeEscape = (character: string): string => {
  const code = character.codePointAt(0) ?? 0;
  return code > 0xffff ? `\\U${code.toString(16).padStart(8, '0')}` : `\\u${code.toString(16).padStart(4, '0')}`;
};

/** GitHub Actions and Azure Pipelines obey `##[…]` anywhere in a line, and the first `::…` at the start of one. */
const RUNNER_COMMAND = /(?<=##(?:vso)?)\[|(?<=^[ \t]{0,20}):(?=:)/gm;

/** Escapes what a terminal or a CI runner would act on, except line feeds. */
export const printable = (text: string): string =>
  text.replace(UNPRINTABLE, unicodeEscape).replace(RUNNER_COMMAND, unicodeEscape);

export const oneLine = (text: string): string => printable(text).replaceAll('\n', '\\n');

export const shellWord = (text: string): string =>
  /^[\w@+=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;

const HCL_ESCAPES: Record<string, string> = {
  '\n': '\\n',
  '\r': '\\r',
  '\t': '\\t',
  '"': '\\"',
  '\\': '\\\\',
  '${': '$${',
  '%{': '%%{',
};

/** A string literal, escaped as Terraform escapes instance keys. */
export function hclString(text: string): string {
  if (/^[\w ./:@-]*$/.test(text)) return `"${text}"`;
  const special = /["\\]|[$%]\{|[^\p{L}\p{M}\p{N}\p{P}\p{S} ]/gu;
  return `"${text.replace(special, (found) => HCL_ESCAPES[found] ?? unicodeEscape(found))}"`;
}
