// Reduces a root's files to the parts that select and decrypt its state. File names are kept, so overrides still apply.
import { basename } from 'node:path';
import { hclString } from '../../support/quote';
import type { GivenVariables } from './model';
import { attributeOf, blocksOf, type ModuleFile, namedBlocks } from './module-files';
import type { Attribute, Block } from './syntax';
import { assignments, takesExpression, variableFiles } from './variables';

const REFERENCE = /\b(var|local)\s*(?:\.\s*|\[\s*\\?")([\p{ID_Continue}-]+)/gu;

export function standaloneOf(
  root: string,
  files: readonly ModuleFile[],
  settings: readonly Block[],
  given: GivenVariables,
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
  for (const file of files) {
    const { source } = file;
    const isKept = (part: Block | Attribute): boolean => used.has(part) && part.location.file === source.file;
    const kept: Kept = {
      // Version managers choose the program by `required_version`. It also stops the wrong version from writing.
      versions: blocksOf([file], 'terraform', 0).flatMap((block) => attributeOf(block, 'required_version') ?? []),
      settings: settings.filter(isKept),
      variables: allVariables.filter(isKept),
      locals: allLocals.filter(isKept),
    };
    if (Object.values(kept).flat().length > 0)
      standalone[basename(source.file)] = (source.isJson ? writeJson : writeNative)(kept);
  }
  const variables = [...namedBlocks(files, 'variable', 1)].filter(([name]) =>
    allVariables.some((block) => used.has(block) && block.labels[0] === name),
  );
  return { ...standalone, ...(variables.length > 0 && valueFiles(root, new Map(variables), given)) };
}

/**
 * Writes the values as `.auto.tfvars` files, numbered in order of precedence. This keeps a passphrase off the command
 * line.
 */
function valueFiles(root: string, variables: Map<string, Block>, given: GivenVariables): Record<string, string> {
  const assigned = [...assignments(given)].flatMap(([name, text]) => {
    const variable = variables.get(name);
    return variable ? `${name} = ${takesExpression(variable) ? text : hclString(text)}\n` : [];
  });
  const files = [...variableFiles(root, given), { text: assigned.join(''), isJson: false }].filter(({ text }) => text);
  return Object.fromEntries(
    files.map(({ text, isJson }, index) => [
      `${String(index).padStart(3, '0')}.auto.tfvars${isJson ? '.json' : ''}`,
      text,
    ]),
  );
}

interface Kept {
  readonly versions: Attribute[];
  readonly settings: Block[];
  readonly variables: Block[];
  readonly locals: Attribute[];
}

function writeNative({ versions, settings, variables, locals }: Kept): string {
  const write = ({ type, labels, text }: Block): string => [type, ...labels.map((l) => `"${l}"`), text].join(' ');
  return [
    ...versions.map(({ name, text }) => `terraform {\n  ${name} = ${text}\n}\n`),
    ...settings.map((block) => `terraform {\n  ${write(block)}\n}\n`),
    ...variables.map((block) => `${write(block)}\n`),
    ...locals.map(({ name, text }) => `locals {\n  ${name} = ${text}\n}\n`),
  ].join('\n');
}

function writeJson({ versions, settings, variables, locals }: Kept): string {
  const nest = (keys: readonly string[], text: string): string =>
    keys.reduceRight((inner, key) => `{${JSON.stringify(key)}: ${inner}}`, text);
  const sections = {
    terraform: [
      ...versions.map(({ name, text }) => nest([name], text)),
      ...settings.map(({ type, labels, text }) => nest([type, ...labels], text)),
    ],
    variable: variables.map(({ labels, text }) => nest(labels, text)),
    locals: locals.map(({ name, text }) => nest([name], text)),
  };
  const members = Object.entries(sections).flatMap(([type, blocks]) =>
    blocks.length > 0 ? `"${type}": [${blocks.join(', ')}]` : [],
  );
  return `{${members.join(',\n')}}\n`;
}
