// The values of a root's variables, from the places and in the order in which OpenTofu takes them.
import { basename, dirname } from 'node:path';
import { DoctorError } from '../../support/errors';
import { under } from '../../terraform/root-layout';
import { valueOfAttribute } from './evaluate';
import { loadGrammar } from './grammar';
import { type ConfigValue, type GivenVariables, UNKNOWN } from './model';
import { attributeOf, type ModuleFile, namedBlocks } from './module-files';
import { parseSettingFile, valueOfText } from './setting-files';
import { namesIn, readSource, type Source } from './sources';
import { type Block, bareText } from './syntax';

/** The files in order of precedence, lowest first. */
export function variableFiles(root: string, { varFile = [] }: GivenVariables): Source[] {
  const names = namesIn(root);
  const unasked = [/^terraform\.tfvars(\.json)?$/, /\.auto\.tfvars(\.json)?$/].flatMap((pattern) =>
    names.filter((name) => pattern.test(name)),
  );
  return [...unasked, ...varFile].map((name) => {
    const file = under(root, name);
    const source = readSource(dirname(file), basename(file));
    if (source.failure) throw new DoctorError(`cannot read ${file}: ${source.failure}`);
    return source;
  });
}

export function assignments(given: GivenVariables): Map<string, string> {
  return new Map(
    (given.var ?? []).map((assignment) => {
      const [name = '', value] = assignment.split(/=(.*)/s);
      if (value === undefined) throw new DoctorError('--var takes NAME=VALUE.');
      return [name, value];
    }),
  );
}

/** Whether a value from the command line or the environment is parsed as HCL. For a primitive type it is plain text. */
export const takesExpression = (variable: Block): boolean =>
  !/^(string|number|bool)$/.test(bareText(attributeOf(variable, 'type')) ?? 'string');

export async function rootVariables(
  root: string,
  files: readonly ModuleFile[],
  given: GivenVariables,
): Promise<Map<string, ConfigValue>> {
  await loadGrammar();
  const fromFiles = new Map<string, ConfigValue>();
  for (const source of variableFiles(root, given)) {
    for (const [name, value] of Object.entries(await parseSettingFile(source))) fromFiles.set(name, value);
  }
  const assigned = assignments(given);

  function valueFor(name: string, variable: Block): ConfigValue {
    const text = assigned.get(name) ?? (fromFiles.has(name) ? undefined : given.env[`TF_VAR_${name}`]);
    if (text !== undefined) return takesExpression(variable) ? valueOfText(text) : text;
    if (fromFiles.has(name)) return fromFiles.get(name) as ConfigValue;
    const fallback = attributeOf(variable, 'default');
    return fallback ? valueOfAttribute(fallback, { root }) : UNKNOWN;
  }
  return new Map([...namedBlocks(files, 'variable', 1)].map(([name, variable]) => [name, valueFor(name, variable)]));
}
