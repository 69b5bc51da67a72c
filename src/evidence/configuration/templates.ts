// Reads quoted strings and heredocs. The grammar drops white space, so literal text is cut from the source between the
// other parts.
import type { Node } from 'web-tree-sitter';
import { partsOf, textOf } from './grammar';
import { HOLE } from './holes';
import { constant, type Expression } from './syntax';

const ESCAPES: Record<string, string> = { n: '\n', r: '\r', t: '\t' };

export function readTemplate(
  node: Node,
  text: string,
  read: (node: Node | undefined) => Expression,
  isBare: boolean,
): Expression {
  const isHeredoc = node.type === 'heredoc_template';
  const start = isHeredoc ? text.indexOf('\n', node.startIndex) + 1 : node.startIndex + 1;
  const end = isHeredoc ? text.lastIndexOf('\n', node.endIndex - 1) + (isBare ? 0 : 1) : node.endIndex - 1;

  const literals = [''];
  const inserted: Expression[] = [];
  const stripped: { before: boolean; after: boolean }[] = [];
  let at = start;
  for (const part of partsOf(node).filter(({ type }) => /^template_(interpolation|directive)$/.test(type))) {
    const written = textOf(part, text).trimStart();
    literals[inserted.length] += text.slice(at, part.endIndex - written.length);
    at = part.endIndex;
    if (part.type === 'template_directive') {
      literals[inserted.length] = withDirective(literals.at(-1) as string, written);
      continue;
    }
    inserted.push(read(partsOf(part).find(({ type }) => type === 'expression')));
    stripped.push({ before: written[2] === '~', after: written.at(-2) === '~' });
    literals.push('');
  }
  literals[inserted.length] += text.slice(at, end);

  // `"${x}"` is x itself, whatever its type.
  if (inserted.length === 1 && literals.join('') === '') return inserted[0] as Expression;
  const flush = text.startsWith('<<-', node.startIndex) ? dedent(literals) : literals;
  const items = flush.flatMap((literal, index) => {
    let plain = isHeredoc ? literal : unescapeQuoted(literal);
    if (stripped[index - 1]?.after) plain = plain.replace(/^[ \t]*\n?/, '');
    if (stripped[index]?.before) plain = plain.replace(/[ \t]+$|[ \t]*\n$/, '');
    return [constant(plain.replace(/([$%])\1\{/g, '$1{')), ...inserted.slice(index, index + 1)];
  });
  return { kind: 'template', items };
}

/**
 * Replaces an `if` or `for` directive with a hole. If it spans lines, the hole takes the indentation of the outermost
 * one.
 */
function withDirective(before: string, directive: string): string {
  const lines = directive.split('\n').filter((line) => !/^\s*(%\{[^}]*\}\s*)*$/.test(line));
  if (!directive.includes('\n') || lines.length === 0) return before + HOLE;
  const starts = lines.map((line) => /^ *(- )?/.exec(line)?.[0] ?? '');
  const indentOf = (lineStart: string): number => lineStart.replace('- ', '').length;
  const outermost = starts.reduce((least, next) => (indentOf(next) < indentOf(least) ? next : least));
  return before.replace(/[ \t]*$/, '') + outermost + HOLE;
}

function dedent(literals: string[]): string[] {
  const indents = literals.join(HOLE).match(/^[ \t]*(?=\S)/gm) ?? [''];
  const width = indents.reduce((least, { length }) => Math.min(least, length), Number.POSITIVE_INFINITY);
  return literals.map((literal, index) =>
    literal.replace(new RegExp(`(${index === 0 ? '^|' : ''}\n)[ \t]{${width}}`, 'g'), '$1'),
  );
}

const unescapeQuoted = (literal: string): string =>
  literal.replace(/\\(u[\da-fA-F]{4}|U00(?:0[\da-fA-F]|10)[\da-fA-F]{4}|.)/g, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPES[code] ?? code),
  );
