// Cuts a root's files down to what selects and decrypts its state. The names stay, and with them the overrides.
import { basename } from 'node:path';
import { blocksOf, type ModuleFile } from './module-files';
import { namesIn, readSource } from './sources';
import type { Attribute, Block } from './syntax';

const REFERENCE = /\b(var|local)\s*(?:\.\s*|\[\s*\\?")([\p{ID_Continue}-]+)/gu;
const LOADED_UNASKED = /^(terraform|.*\.auto)\.tfvars(\.json)?$/;

export function standaloneOf(
  root: string,
  files: readonly ModuleFile[],
  settings: readonly Block[],
): Record<string, string> {
  const allVariables = blocksOf(files, 'variable', 1);
  const allLocals = blocksOf(files, 'locals', 0).flatMap(({ attributes }) => attributes);
  const used = new Set<Block | Attribute>(settings);
  for (const { text } of used) {
    for (const [, object, name] of text.matchAll(REFERENCE)) {
      if (object === 'var') for (const block of allVariables) if (block.labels[0] === name) used.add(block);
      if (object === 'local') for (const local of allLocals) if (local.name === name) used.add(local);
    }
  }

  const standalone: Record<string, string> = {};
  for (const { source } of files) {
    const isKept = (part: Block | Attribute): boolean => used.has(part) && part.location.file === source.file;
    const [own, variables, locals] = [settings.filter(isKept), allVariables.filter(isKept), allLocals.filter(isKept)];
    if (own.length + variables.length + locals.length > 0)
      standalone[basename(source.file)] = (source.isJson ? writeJson : writeNative)(own, variables, locals);
  }
  if (allVariables.some((variable) => used.has(variable))) {
    for (const name of namesIn(root)) if (LOADED_UNASKED.test(name)) standalone[name] = readSource(root, name).text;
  }
  return standalone;
}

function writeNative(settings: Block[], variables: Block[], locals: Attribute[]): string {
  const write = ({ type, labels, text }: Block): string => [type, ...labels.map((l) => `"${l}"`), text].join(' ');
  return [
    ...settings.map((block) => `terraform {\n  ${write(block)}\n}\n`),
    ...variables.map((block) => `${write(block)}\n`),
    ...locals.map(({ name, text }) => `locals {\n  ${name} = ${text}\n}\n`),
  ].join('\n');
}

function writeJson(settings: Block[], variables: Block[], locals: Attribute[]): string {
  const nest = (keys: readonly string[], text: string): string =>
    keys.reduceRight((inner, key) => `{${JSON.stringify(key)}: ${inner}}`, text);
  const sections = {
    terraform: settings.map(({ type, labels, text }) => nest([type, ...labels], text)),
    variable: variables.map(({ labels, text }) => nest(labels, text)),
    locals: locals.map(({ name, text }) => nest([name], text)),
  };
  const members = Object.entries(sections).flatMap(([type, blocks]) =>
    blocks.length > 0 ? `"${type}": [${blocks.join(', ')}]` : [],
  );
  return `{${members.join(',\n')}}\n`;
}
