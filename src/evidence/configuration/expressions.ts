// Parses the text of a value into an expression. Operators, conditionals, `for` and splats all become unknown.
import type { Node } from 'web-tree-sitter';
import { partsOf, textOf, withTree } from './grammar';
import { UNKNOWN } from './model';
import { constant, type Expression } from './syntax';
import { readTemplate } from './templates';

export const parseExpression = (value: string): Expression => parseValue(value, false);

/** Parses a string of the JSON syntax, or a template file. Both are read as a heredoc without its last line feed. */
export function parseTemplate(template: string): Expression {
  if (!/[$%]\{/.test(template)) return constant(template);
  let marker = 'END';
  while (template.includes(marker)) marker += '_';
  return parseValue(`<<${marker}\n${template}\n${marker}`, true);
}

function parseValue(value: string, isBareTemplate: boolean): Expression {
  const text = `value = ${value}\n`;

  function read(node: Node | undefined): Expression {
    if (!node) return constant(UNKNOWN);
    const parts = partsOf(node);
    const ofType = (wanted: string): Node[] => parts.filter(({ type }) => type === wanted);
    switch (node.type) {
      case 'expression':
        return parts.slice(1).reduce(readStep, read(parts[0]));
      case 'config_file':
      case 'body':
      case 'attribute':
      case 'literal_value':
      case 'collection_value':
      case 'template_expr':
        return read(parts.at(-1));
      case 'numeric_lit':
      case 'operation': {
        const number = Number(textOf(node, text));
        return constant(Number.isFinite(number) ? number : UNKNOWN);
      }
      case 'bool_lit':
      case 'null_lit':
        return constant(JSON.parse(textOf(node, text)));
      case 'string_lit':
      case 'quoted_template':
      case 'heredoc_template':
        return readTemplate(node, text, read, isBareTemplate);
      case 'tuple':
        return { kind: 'tuple', items: ofType('expression').map(read) };
      case 'object':
        return { kind: 'object', entries: ofType('object_elem').map(readEntry) };
      case 'variable_expr':
        return { kind: 'name', name: textOf(node, text) };
      case 'function_call': {
        const parameters = ofType('function_arguments').flatMap(partsOf).map(read);
        return { kind: 'call', name: textOf(parts[0] as Node, text), parameters };
      }
      default:
        return constant(UNKNOWN);
    }
  }

  function readStep(of: Expression, step: Node): Expression {
    if (step.type === 'splat') return constant(UNKNOWN);
    const inner = partsOf(step)[0] as Node;
    if (step.type === 'get_attr') return { kind: 'index', of, key: constant(textOf(inner, text)) };
    const key = inner.type === 'new_index' ? read(partsOf(inner)[0]) : constant(Number(textOf(inner, text).slice(1)));
    return { kind: 'index', of, key };
  }

  function readEntry(entry: Node): [Expression, Expression] {
    const [key, value] = partsOf(entry) as [Node, Node];
    const word = textOf(key, text);
    return [/^[\p{ID_Continue}-]+$/u.test(word) ? constant(word) : read(key), read(value)];
  }

  return withTree(text, (root) => (root.hasError ? constant(UNKNOWN) : read(root)));
}
