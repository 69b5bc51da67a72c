// Reads a Terragrunt unit's files by pattern. Evaluating them would need Terragrunt, which runs the unit's commands.
import { basename, dirname, join, resolve } from 'node:path';
import { remember, unique } from '../support/collections';
import { orElse } from '../support/errors';
import { openConfiguration } from './configuration/files';
import type { ConfigurationFiles, Requirement } from './configuration/model';
import { glanceAtRequirements } from './configuration/prefilters';
import { readSource, type Source } from './configuration/sources';
import { DISK, type FileTree } from './file-tree';

export interface UnitFiles {
  /** The unit's own file, and those that it includes or reads. */
  readonly sources: readonly Source[];
  /** The modules in this repository that `source` names. */
  readonly modules: readonly ConfigurationFiles[];
  /** A `source` is remote, or cannot be followed. */
  readonly hasOtherSource: boolean;
  /** What their `generate` blocks require. */
  readonly requirements: readonly Requirement[];
  /** Text that decides the unit's constraints in a way that we cannot follow, such as a remote `source`. */
  readonly unresolved: string;
}

/** Matches the names of files that are read. It skips the `path` of a `generate` block, which is a file to write. */
const FILE_NAME =
  /(?!(?<=\bpath"?\s*[=:]\s*)"[^"]*\.tf(?:\.json)?")"((?:\$\{[^{}\n]*\})?[^"\s$]*\.(?:hcl|json|tf|tfvars|tftpl|tpl|ya?ml))\\?"/g;
const MODULE_SOURCE = /\bterraform"?\s*:?\s*\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*?\bsource"?\s*[=:]\s*(.*)/g;
const INPUTS = /^inputs\s*=.*\{\n[\s\S]*?^\}.*/gm;
const LOCAL_PATH = /^"((?:\$\{[^{}]*\}|\.)[^"$?]*)"/;

/** `file` is the unit's terragrunt.hcl or terragrunt.hcl.json. */
export function readUnit(file: string, tree: FileTree = DISK): UnitFiles {
  const sources = filesReadBy(file, tree);
  const modules: ConfigurationFiles[] = [];
  const requirements: Requirement[] = [];
  const unresolved: string[] = [];
  let hasOtherSource = false;
  // Any local may end up in a constraint or a source, but the inputs cannot.
  const allText = sources.map(({ text }) => withoutComments(text).replace(INPUTS, '').trim()).join('\n');
  for (const source of sources) {
    for (const [, expression = ''] of withoutComments(source.text).matchAll(MODULE_SOURCE)) {
      const path = LOCAL_PATH.exec(expression)?.[1];
      const folder = path && locate(path, dirname(file), (at) => openConfiguration(at, { tree }).exist);
      hasOtherSource ||= !folder;
      if (folder) modules.push(openConfiguration(folder, { tree }));
      else unresolved.push(expression, ...(/\b(local|include)\./.test(expression) ? [allText] : []));
    }
    const generated = glanceAtRequirements({ ...source, isJson: false });
    requirements.push(...(generated ?? []));
    if (!generated) unresolved.push(allText);
  }
  return { sources, modules, hasOtherSource, requirements, unresolved: unique(unresolved).join('\n') };
}

export function filesReadBy(file: string, tree: FileTree = DISK): Source[] {
  const read = (path: string): Source => readSource(dirname(path), basename(path), tree);
  const found = new Map([[resolve(file), read(file)]]);
  for (const source of found.values()) {
    const text = withoutComments(source.text);
    const names = [...text.matchAll(FILE_NAME)].map(([, name = '']) => name);
    if (/find_in_parent_folders\(\s*\)/.test(text)) names.push('terragrunt.hcl');
    for (const name of names) {
      const path = locate(name, dirname(file), (at) => at !== resolve(file) && orElse(false, () => tree.has(at)));
      if (path) remember(found, path, read);
    }
  }
  return [...found.values()];
}

export const withoutComments = (text: string): string => text.replace(/^[ \t]*(#|\/\/).*/gm, '');

/** Terragrunt's path functions all give the unit's directory or one above it, so those are tried in turn. */
export function locate(path: string, unit: string, isThere: (path: string) => boolean): string | undefined {
  const rest = path.replace(/^\$\{[^{}]*\}/, '');
  for (let folder = resolve(unit); ; folder = dirname(folder)) {
    if (isThere(join(folder, rest))) return join(folder, rest);
    if (dirname(folder) === folder) return undefined;
  }
}
