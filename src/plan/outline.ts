// Where each block and argument of a configuration file is, in either syntax, so that it can be named or edited.
import type { Node } from 'web-tree-sitter';
import { partsOf, textOf, withTree } from '../evidence/configuration/grammar';
import type { Source } from '../evidence/configuration/sources';
import { JsonScanner, OPEN_ARRAY, OPEN_OBJECT, type Span } from '../state/json-scanner';
import { childrenOf } from '../state/json-spans';
import { orElse } from '../support/errors';
import { parseJson } from '../support/json';

export interface Item extends Span {
  /** Block types, labels and the argument's name: `['resource', 'aws_eip', 'main', 'vpc']`. */
  readonly path: readonly string[];
  /** Where an argument's value begins. Absent for a block. */
  readonly valueStart?: number;
}

/** Outer items come before the ones inside them. Undefined for a file with a syntax error. The grammar must be loaded. */
export function outlineOf({ text, isJson }: Source): Item[] | undefined {
  if (isJson) return orElse(undefined, () => jsonItems(text));
  return withTree(`${text}\n`, (root) => (root.hasError ? undefined : nativeItems(partsOf(root)[0], text, [])));
}

function nativeItems(body: Node | undefined, text: string, outer: readonly string[]): Item[] {
  return (body ? partsOf(body) : []).flatMap((member): Item[] => {
    const parts = partsOf(member);
    const span = { start: member.startIndex, end: member.endIndex };
    const isArgument = member.type === 'attribute';
    const names = parts.slice(0, isArgument ? 1 : parts.findIndex(({ type }) => type === 'block_start'));
    const path = [...outer, ...names.map((name) => unquoted(textOf(name, text)))];
    if (isArgument) return [{ path, ...span, valueStart: parts[1]?.startIndex }];
    const inner = parts.find(({ type }) => type === 'body');
    return [{ path, ...span }, ...nativeItems(inner, text, path)];
  });
}

const unquoted = (label: string): string => String(label.startsWith('"') ? (parseJson(label) ?? label) : label);

function jsonItems(text: string): Item[] {
  // The scanner counts bytes. With each wide character replaced by a narrow one, they are offsets into the text.
  const bytes = Buffer.from(text.replace(/[\u0080-\uffff]/g, '_'));
  const inside = (span: Span, outer: readonly string[]): Item[] => {
    if (bytes[span.start] === OPEN_ARRAY) return childrenOf(bytes, span).flatMap(({ value }) => inside(value, outer));
    if (bytes[span.start] !== OPEN_OBJECT) return [];
    return childrenOf(bytes, span).flatMap(({ step, start, value }) => {
      const path = [...outer, String(step)];
      return [{ path, start, end: value.end, valueStart: value.start }, ...inside(value, path)];
    });
  };
  const json = new JsonScanner(bytes);
  const start = json.at;
  json.skipValue();
  json.expectEnd();
  return inside({ start, end: json.end }, []);
}

export interface TextEdit extends Span {
  readonly text: string;
}

/** In the JSON syntax, a member named `//` is a comment. */
export const erasure = ({ start, end }: Span, { isJson }: Source): TextEdit => ({
  start,
  end,
  text: isJson ? '"//": null' : '',
});

/** Every line keeps its number, so Terraform's diagnostics still fit the user's file. An edit inside another is dropped. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = '';
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.start - b.start || b.end - a.end)) {
    if (edit.start < done) continue;
    const lostLines = text.slice(edit.start, edit.end).split('\n').length - edit.text.split('\n').length;
    result += text.slice(done, edit.start) + edit.text + '\n'.repeat(Math.max(0, lostLines));
    done = edit.end;
  }
  return result + text.slice(done);
}

/** The innermost item at a position. One that has this name is preferred, since a line may hold several. */
export function itemAt(
  items: readonly Item[],
  text: string,
  { line, column = 1 }: { readonly line: number; readonly column?: number },
  name?: string,
): Item | undefined {
  const lines = text.split('\n', line);
  const lineEnd = lines.join('\n').length;
  const lineStart = lineEnd - (lines.at(-1)?.length ?? 0);
  const offset = lineStart + column - 1;
  const onLine = items.filter(({ start, end }) => start <= lineEnd && end > lineStart);
  const named = onLine.filter(({ path, start }) => path.at(-1) === name && start >= lineStart);
  const holdsOffset = ({ start, end }: Item): boolean => start <= offset && offset < end;
  return named.findLast(holdsOffset) ?? named[0] ?? onLine.findLast(holdsOffset) ?? onLine.at(-1);
}
