import type { Node, Parser } from 'web-tree-sitter';
import { assetPath } from '../../support/assets';

let loading: Promise<void> | undefined;
let parser: Parser | undefined;

export function loadGrammar(): Promise<void> {
  loading ??= import('web-tree-sitter').then(async ({ Language, Parser }) => {
    await Parser.init();
    parser = new Parser().setLanguage(await Language.load(assetPath('tree-sitter-hcl.wasm')));
  });
  return loading;
}

/**
 * The tree lives outside the JavaScript heap, and is freed when `read` returns. Take strings from `text`, not from
 * nodes.
 */
export function withTree<T>(text: string, read: (root: Node) => T): T {
  let tree = parser?.parse(text);
  if (tree?.rootNode.hasError) {
    tree.delete();
    tree = parser?.parse(respell(text));
  }
  if (!tree) throw new Error('the HCL grammar is not loaded');
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

/**
 * Works around two faults of the grammar without changing any offset. It refuses `1e3`, and it reads a computed key on
 * the line after `a = b` as a call of `b`.
 */
const respell = (text: string): string =>
  text
    .replace(/(?<![\w.])\d+[eE][+-]?\d+/g, (number) => '0'.repeat(number.length))
    .replace(/^([^#\n]*[=:] *[A-Za-z_][\w-]*\n[ \t]*)[ \t](?=\(.*\) *[=:](?!=))/gm, '$1,');

export const partsOf = (node: Node): Node[] => node.namedChildren.filter(({ type }) => type !== 'comment');

export const textOf = (node: Node, text: string): string => text.slice(node.startIndex, node.endIndex);
