// Parses the files of one module, and applies its override files to the blocks.

import { loadGrammar } from './grammar';
import { parseJsonSyntax } from './json-syntax';
import type { ConfigurationProblem } from './model';
import { parseNative } from './native-syntax';
import type { Source } from './sources';
import { type Attribute, type Block, type Body, EMPTY_BODY, type ParsedFile } from './syntax';

export interface ModuleFile {
  readonly source: Source;
  readonly body: Body;
  readonly problem: ConfigurationProblem | undefined;
}

/** Many roots call the same modules, so parsed files are cached, up to this many characters. */
const CACHE_SIZE = 2_000_000;
const cache = new Map<string, ModuleFile>();
let cached = 0;

export async function parseFiles(sources: readonly Source[]): Promise<ModuleFile[]> {
  if (sources.some(({ isJson, text }) => !isJson || /[$%]\{|\\u00(2[45]|7b)/i.test(text))) await loadGrammar();
  return sources.map((source) => {
    const known = cache.get(source.file);
    if (known?.source.text === source.text && known.source.failure === source.failure) return known;
    if (cached > CACHE_SIZE) {
      cache.clear();
      cached = 0;
    }
    const parsed = parseFile(source);
    cache.set(source.file, parsed);
    cached += source.text.length;
    return parsed;
  });
}

function parseFile(source: Source): ModuleFile {
  const { file, failure } = source;
  const { body, faultyLine } = failure ? { body: EMPTY_BODY, faultyLine: 1 } : parseText(source);
  const problem = failure ? `cannot be read: ${failure}` : 'has a syntax error';
  return { source, body, problem: faultyLine ? { location: { file, line: faultyLine }, problem } : undefined };
}

function parseText({ file, text, isJson }: Source): ParsedFile {
  try {
    return isJson ? parseJsonSyntax(file, text) : parseNative(file, text);
  } catch (error) {
    // The blocks are nested so deeply that the stack overflowed.
    if (error instanceof RangeError) return { body: EMPTY_BODY, faultyLine: 1 };
    throw error;
  }
}

export const blocksOf = (files: readonly ModuleFile[], type: string, labelCount: number): Block[] =>
  files.flatMap(({ body }) => body.blocks(type, labelCount));

export const attributeOf = ({ attributes }: Body, name: string): Attribute | undefined =>
  attributes.findLast((attribute) => attribute.name === name);

/** The attributes by name. A later one replaces an earlier one. */
export const attributesOf = (bodies: readonly Body[]): Map<string, Attribute> =>
  new Map(bodies.flatMap(({ attributes }) => attributes.map((attribute) => [attribute.name, attribute] as const)));

/**
 * The blocks by their labels, joined with dots. An override adds its attributes and blocks to the block that it names.
 */
export function namedBlocks(files: readonly ModuleFile[], type: string, labelCount: number): Map<string, Block> {
  const blocks = new Map<string, Block>();
  for (const { source, body } of files) {
    for (const block of body.blocks(type, labelCount)) {
      const name = block.labels.join('.');
      const base = blocks.get(name);
      if (!source.isOverride) blocks.set(name, base ?? block);
      else if (base)
        blocks.set(name, {
          ...base,
          attributes: [...base.attributes, ...block.attributes],
          blocks: (...wanted) => [...base.blocks(...wanted), ...block.blocks(...wanted)],
        });
    }
  }
  return blocks;
}
