import { isObject, type Json, type JsonObject, parseJson } from '../../src/support/json';

const TOKENS = [
  ...'{}[]()"\':,\\\n\r\t -.*&!|#=/0'.split(''),
  ...[
    'null',
    'true',
    '-1',
    '1e400',
    '1.5',
    '18446744073709551616',
    '""',
    '[]',
    '{}',
    '[null]',
    '{"":0}',
    '"__proto__"',
    '"constructor"',
  ],
  ...['\\u0000', '\\ud800', '\ufeff', 'é', '🙂', '${', '%{', '<<', '<<-E\n', '---\n', '/*', '\x1b[', '│'],
];

/** Gives seeds with one to three changes each. The same `seed` gives the same inputs. */
export function mutator(seeds: readonly string[], seed: number): () => Buffer {
  let state = seed;
  const below = (limit: number): number => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
  const pick = <T>(items: readonly T[]): T => items[below(items.length)] as T;

  function someSlot(document: Json | undefined): [JsonObject, string] | undefined {
    const key = typeof document === 'object' && document !== null ? pick(Object.keys(document)) : undefined;
    if (key === undefined) return undefined;
    const isOnTheWay = ['resources', 'instances', 'resource_changes', '0'].includes(key);
    return (
      (below(isOnTheWay ? 12 : 2) ? someSlot((document as JsonObject)[key]) : undefined) ?? [
        document as JsonObject,
        key,
      ]
    );
  }

  // Changing a whole value keeps JSON well-formed, so that the input gets past the syntax.
  function swapValue(text: string): string {
    const document = parseJson(text);
    const top = isObject(document) && below(8) ? (document.resources ?? document) : document;
    const [slot, other] = [someSlot(top), someSlot(parseJson(pick(seeds)))];
    if (!slot) return splice(text);
    const [parent, key] = slot;
    const old = parent[key];
    parent[key] = pick([
      parseJson(pick(TOKENS)),
      other?.[0][other[1]],
      typeof old === 'string' ? splice(old) : [old, old],
    ]) as Json;
    return JSON.stringify(document, null, below(3));
  }

  function splice(text: string): string {
    const [at, from, other] = [below(text.length + 1), below(text.length), pick(seeds)];
    const insert = pick(['', pick(TOKENS), pick(TOKENS).repeat(below(300)), other.slice(from, from + below(80))]);
    return text.slice(0, at) + insert + text.slice(at + pick([0, 1, below(20)]));
  }

  return () => {
    let text = pick(seeds);
    for (let changes = below(3); changes >= 0; changes--) text = below(5) ? swapValue(text) : splice(text);
    const bytes = Buffer.from(text);
    if (below(20) === 0) bytes[below(bytes.length)] = below(256);
    return bytes;
  };
}
