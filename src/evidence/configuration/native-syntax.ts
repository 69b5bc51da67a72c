// Reads the blocks and attributes of a .tf file. Few values are ever needed, so each is parsed only on request.
import type { Node } from 'web-tree-sitter';
import { parseExpression } from './expressions';
import { partsOf, textOf, withTree } from './grammar';
import type { Attribute, Block, Body, ParsedFile } from './syntax';

const TOP_LEVEL_BLOCK = /^(?=(?:terraform|locals|resource|data|module|provider|variable|output|moved|removed)\b.*\{)/m;

interface Piece {
  readonly file: string;
  readonly text: string;
  readonly firstLine: number;
}

export function parseNative(file: string, text: string): ParsedFile {
  const whole = parsePiece({ file, text, firstLine: 1 });
  if (typeof whole !== 'number') return { body: whole };

  // One unclosed brace would hide the rest of the file, so parse each top-level block separately.
  let firstLine = 1;
  const pieces = text.split(TOP_LEVEL_BLOCK).map((piece) => {
    const parsed = parsePiece({ file, text: piece, firstLine });
    firstLine += piece.split('\n').length - 1;
    return parsed;
  });
  const parsedPieces = pieces.filter((piece) => typeof piece !== 'number');
  return {
    body: {
      attributes: [],
      blocks: (type, labelCount) => parsedPieces.flatMap((body) => body.blocks(type, labelCount)),
    },
    faultyLine: pieces.find((piece) => typeof piece === 'number') ?? whole,
  };
}

/** Returns the body, or the line of its first syntax error. */
function parsePiece(piece: Piece): Body | number {
  return withTree(`${piece.text}\n`, (root) => {
    const [body] = partsOf(root);
    if (!root.hasError && body?.type !== 'object') return readBody(body, piece);
    const lastRow = piece.text.trimEnd().split('\n').length - 1;
    return piece.firstLine + Math.min(firstFault(root).startPosition.row, lastRow);
  });
}

function firstFault(root: Node): Node {
  let fault = root;
  for (let next: Node | undefined = root; next; next = next.children.find(({ hasError }) => hasError)) fault = next;
  return fault;
}

function readBody(node: Node | undefined, piece: Piece): Body {
  const attributes: Attribute[] = [];
  const blocks: Block[] = [];
  for (const member of node ? partsOf(node) : []) {
    const [first, ...parts] = partsOf(member);
    const name = textOf(first as Node, piece.text);
    const location = { file: piece.file, line: piece.firstLine + member.startPosition.row };
    if (member.type === 'attribute') {
      const text = textOf(parts[0] as Node, piece.text);
      attributes.push({ name, location, text, expression: () => parseExpression(text) });
      continue;
    }
    const brace = parts.findIndex(({ type }) => type === 'block_start');
    const labels = parts.slice(0, brace).map((label) => textOf(label, piece.text).replace(/^"|"$/g, ''));
    const text = piece.text.slice(parts[brace]?.startIndex, member.endIndex);
    const body = parts.find(({ type }) => type === 'body');
    blocks.push({ type: name, labels, location, text, ...readBody(body, piece) });
  }
  return {
    attributes,
    blocks: (type, labelCount) => blocks.filter((block) => block.type === type && block.labels.length === labelCount),
  };
}
