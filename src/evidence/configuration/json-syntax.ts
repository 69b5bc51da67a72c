// Reads the blocks and attributes of a .tf.json file. It scans the bytes, because JSON.parse would drop repeated keys.
import { JsonScanner, JsonSyntaxError, OPEN_ARRAY, OPEN_OBJECT, type Span } from '../../state/json-scanner';
import { type Child, childrenOf, parseSpan, textOf } from '../../state/json-spans';
import { isObject, type Json } from '../../support/json';
import { parseTemplate } from './expressions';
import { type Block, type Body, constant, EMPTY_BODY, type Expression, type ParsedFile } from './syntax';

export function parseJsonSyntax(file: string, text: string): ParsedFile {
  const bytes = Buffer.from(text);
  const lineAt = lineFinder(bytes);

  const objectsIn = (span: Span): Span[] =>
    (bytes[span.start] === OPEN_ARRAY ? childrenOf(bytes, span).map(({ value }) => value) : [span]).filter(
      ({ start }) => bytes[start] === OPEN_OBJECT,
    );
  const membersOf = (span: Span): Child[] => childrenOf(bytes, span).filter(({ step }) => step !== '//');

  function blocksIn(member: Child, type: string, labels: string[], labelCount: number): Block[] {
    return objectsIn(member.value).flatMap((object): Block | Block[] => {
      if (labels.length < labelCount)
        return membersOf(object).flatMap((next) => blocksIn(next, type, [...labels, String(next.step)], labelCount));
      const location = { file, line: lineAt(member.start) };
      return { type, labels, location, text: textOf(bytes, object), ...bodyOf(membersOf(object)) };
    });
  }

  const bodyOf = (members: Child[]): Body => ({
    attributes: members.map(({ step, start, value }) => ({
      name: String(step),
      location: { file, line: lineAt(start) },
      get text() {
        return textOf(bytes, value);
      },
      expression: () => toExpression(parseSpan(bytes, value)),
    })),
    blocks: (type, labelCount) =>
      members.flatMap((member) => (member.step === type ? blocksIn(member, type, [], labelCount) : [])),
  });

  try {
    const json = new JsonScanner(bytes);
    const start = json.at;
    json.skipValue();
    json.expectEnd();
    return { body: bodyOf(objectsIn({ start, end: json.end }).flatMap(membersOf)) };
  } catch (error) {
    if (!(error instanceof JsonSyntaxError)) throw error;
    return { body: EMPTY_BODY, faultyLine: lineAt(error.offset) };
  }
}

function toExpression(json: Json): Expression {
  if (typeof json === 'string') return parseTemplate(json);
  if (Array.isArray(json)) return { kind: 'tuple', items: json.map(toExpression) };
  if (!isObject(json)) return constant(json);
  const entries = Object.entries(json).map(([key, value]) => [parseTemplate(key), toExpression(value)] as const);
  return { kind: 'object', entries };
}

/** Indexes the line ends once, because generated files have thousands of blocks. */
function lineFinder(bytes: Buffer): (offset: number) => number {
  const ends: number[] = [];
  for (let at = bytes.indexOf(10); at >= 0; at = bytes.indexOf(10, at + 1)) ends.push(at);
  return (offset) => {
    let [low, high] = [0, ends.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((ends[middle] as number) < offset) low = middle + 1;
      else high = middle;
    }
    return low + 1;
  };
}
