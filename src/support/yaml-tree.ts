import { EVENT_ID, type Event, getScalarValue, parseEvents, type ScalarEvent } from 'js-yaml';

/** A YAML node with its offset in the text. An alias shares its anchor's children, so aliases are never expanded. */
export type YamlNode = { readonly start: number; readonly isAlias?: boolean } & (
  | { readonly kind: 'scalar'; readonly text: string; readonly event: ScalarEvent }
  | { readonly kind: 'sequence' | 'mapping'; readonly children: YamlNode[] }
);

export const MAX_YAML_DEPTH = 200;

/** The first document. A mapping's children are its keys and values in turn. Throws on invalid YAML. */
export function parseYamlTree(source: string): YamlNode | undefined {
  const events = parseEvents(source, { maxDepth: MAX_YAML_DEPTH });
  const anchors = new Map<string, YamlNode>();
  let at = 1;

  function readNode(): YamlNode | undefined {
    const event: Event | undefined = events[at++];
    if (!event || event.type === EVENT_ID.POP || event.type === EVENT_ID.DOCUMENT) return undefined;
    const anchor = event.anchorStart >= 0 ? source.slice(event.anchorStart, event.anchorEnd) : undefined;
    if (event.type === EVENT_ID.ALIAS) {
      const original = anchors.get(anchor as string);
      if (!original) throw new Error('unknown anchor');
      return { ...original, isAlias: true };
    }
    let node: YamlNode;
    if (event.type === EVENT_ID.SCALAR) {
      node = { kind: 'scalar', start: event.valueStart, text: getScalarValue(source, event), event };
    } else {
      node = { kind: event.type === EVENT_ID.MAPPING ? 'mapping' : 'sequence', start: event.start, children: [] };
      for (let child = readNode(); child; child = readNode()) node.children.push(child);
    }
    if (anchor !== undefined) anchors.set(anchor, node);
    return node;
  }
  return readNode();
}

export function entriesOf(node: YamlNode | undefined): { key: YamlNode; value: YamlNode }[] {
  if (node?.kind !== 'mapping') return [];
  return node.children.flatMap((key, index) => (index % 2 ? [] : { key, value: node.children[index + 1] as YamlNode }));
}

export const scalarText = (node: YamlNode | undefined): string | undefined =>
  node?.kind === 'scalar' ? node.text : undefined;
