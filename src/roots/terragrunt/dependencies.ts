// Finds the parts of a unit that are built from a dependency's outputs. Terragrunt puts a mock or an empty string in
// their place and says nothing of where, so this reads the files. It follows names alone, and errs towards "dependent".
import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { textOf, withTree } from '../../evidence/configuration/grammar';
import { attributesOf, blocksOf, type ModuleFile, parseFiles } from '../../evidence/configuration/module-files';
import { readSource } from '../../evidence/configuration/sources';
import type { Attribute } from '../../evidence/configuration/syntax';
import { UNIT_FILES } from '../../evidence/root-files';
import { DoctorError } from '../../support/errors';
import { isObject, listAt, parseJson, stringAt, valueAt } from '../../support/json';
import { under } from '../../terraform/root-layout';
import { askTerragrunt, type TerragruntOptions } from './run';

export interface DependentParts {
  hasInput(name: string): boolean;
  /** The text of each dependent `remote_state`, `generate` and `extra_arguments` block, and of `iam_role`. */
  readonly blocks: readonly { readonly type: string; readonly label?: string; readonly text: string }[];
}

/** Any use of a dependency in an expression. The word alone may also be part of a path, or of a sentence. */
const OUTPUT =
  /\bdependency(\.[\w-]+\.outputs\b|\[|\.[\w-]+\[)|[\w\])]\.dependency\b|(\bin|[(,=?:]|\$\{)\s*dependency(\.[\w-]+)?\s*([,):}]|$)/m;
/** All the inputs of another file, as in `lookup(include.root.inputs, "name")`. */
const ALL_INPUTS = /\.inputs\b(?!\.|\[\\?")/;
const REFERENCE = /\b(locals?|inputs)(?:\.|\[\\?")([\w-]+)/g;

export async function findDependentParts(
  unit: string,
  log: string,
  options: TerragruntOptions,
): Promise<DependentParts> {
  const files = await filesOf(unit, log, options);
  const named = (name: string): Attribute[] =>
    files.flatMap(({ body }) => body.attributes.filter((attribute) => attribute.name === name));
  const locals = files.flatMap((file) => [...attributesOf(blocksOf([file], 'locals', 0)).values()]);
  const inputs = named('inputs').map(splitObject);
  const entries = inputs.flatMap(({ entries }) => entries);
  const rests = inputs.map(({ rest }) => ({ text: rest }));

  /** An input that no entry names may come from the rest, such as `merge(dependency.a.outputs, {})`. */
  function sourcesOfInput(name: string): { text: string }[] {
    const own = entries.filter((entry) => entry.name === name);
    return own.length > 0 ? own : rests;
  }

  function isDependent(text: string, seen = new Set<unknown>()): boolean {
    const code = text.replace(/^\s*(#|\/\/)[^$\n]*$/gm, '');
    const referenced = [...code.matchAll(REFERENCE)].flatMap(([, kind, name = '']): { text: string }[] =>
      kind === 'inputs' ? sourcesOfInput(name) : locals.filter((each) => each.name === name),
    );
    if (ALL_INPUTS.test(code)) referenced.push(...entries, ...rests);
    return OUTPUT.test(code) || referenced.some((each) => !seen.has(each) && isDependent(each.text, seen.add(each)));
  }

  const blocks = [
    ...blocksOf(files, 'remote_state', 0),
    ...blocksOf(files, 'generate', 1),
    ...blocksOf(files, 'terraform', 0).flatMap((block) => block.blocks('extra_arguments', 1)),
  ].map(({ type, labels, text }) => ({ type, label: labels[0], text }));
  // The first two may be written as attributes too. In JSON they are both, and were found as blocks.
  const attributes = ['remote_state', 'generate', 'iam_role']
    .flatMap(named)
    .filter(({ name, location }) => name === 'iam_role' || !location.file.endsWith('.json'))
    .map(({ name, text }) => ({ type: name, text }));
  return {
    hasInput: (name) => sourcesOfInput(name).some(({ text }) => isDependent(text)),
    blocks: [...blocks, ...attributes].filter(({ text }) => isDependent(text)),
  };
}

/** The unit's own file, and those that it includes or reads. */
async function filesOf(unit: string, log: string, options: TerragruntOptions): Promise<ModuleFile[]> {
  const { answer } = await askTerragrunt(unit, ['find', '--json', '--include'], options);
  const found = listAt(answer).find((each) => stringAt(each, 'path') === '.');
  if (!found) throw new DoctorError(`${unit}: \`terragrunt find\` does not say which files the unit reads.`);
  const included = valueAt(found, 'include');
  const others = [...Object.values(isObject(included) ? included : {}), ...listAt(found, 'reading')].map(String);
  // An older Terragrunt does not list the files that it reads, but its log names those that have dependencies.
  others.push(
    ...[...log.matchAll(/(?:referenced in|is a dependency of) (.+?) (?:as|that has) /g)].map(
      ([, file]) => file as string,
    ),
  );
  const paths = [...UNIT_FILES.map((name) => join(unit, name)), ...others.map((path) => under(unit, path))].filter(
    (path) => /\.hcl(\.json)?$/.test(path) && existsSync(path),
  );
  const files = await parseFiles([...new Set(paths)].map((path) => readSource(dirname(path), basename(path))));
  const faulty = files.find(({ problem, source }) => problem && OUTPUT.test(source.text));
  if (faulty)
    throw new DoctorError(
      `cannot parse ${faulty.source.file}, and so cannot tell which settings come from a dependency.`,
    );
  return files;
}

interface NamedText {
  readonly name: string;
  readonly text: string;
}

/** The outermost entries of an object expression, and the text around them, such as the rest of a `merge`. */
function splitObject({ text, location }: Attribute): { entries: NamedText[]; rest: string } {
  if (location.file.endsWith('.json')) {
    const object = parseJson(text);
    if (!isObject(object)) return { entries: [], rest: text };
    return {
      entries: Object.entries(object).map(([name, value]) => ({ name, text: JSON.stringify(value) })),
      rest: '',
    };
  }
  const whole = `value = ${text}\n`;
  return withTree(whole, (root) => {
    const entries: NamedText[] = [];
    let [rest, end] = ['', 0];
    for (const entry of root.descendantsOfType('object_elem')) {
      const name = /^"?([\w-]+)"?\s*[=:]/.exec(textOf(entry, whole))?.[1];
      if (entry.startIndex < end || !name) continue;
      entries.push({ name, text: textOf(entry, whole) });
      rest += whole.slice(end, entry.startIndex);
      end = entry.endIndex;
    }
    return { entries, rest: rest + whole.slice(end) };
  });
}
