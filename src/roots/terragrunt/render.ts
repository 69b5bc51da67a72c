// A unit as Terragrunt evaluates it, without any `init` and so without its dependencies' outputs.
import { isEmpty, isObject, type Json, type JsonObject, listAt, stringAt, valueAt } from '../../support/json';
import type { DependentParts } from './dependencies';
import { askTerragrunt, type TerragruntOptions } from './run';

export interface GeneratedFile {
  /** The label of its `generate` block. */
  readonly name: string;
  readonly path: string;
  readonly contents: string;
  /** False if a file of that name in the module is kept. */
  readonly overwrites: boolean;
}

export interface RenderedUnit {
  readonly folder: string;
  /** As written: a path or a URL, with the module's directory after `//`. */
  readonly source: string | undefined;
  readonly inputs: JsonObject;
  /** The inputs that are built from a dependency's outputs. Each holds a mock, or an empty string. */
  readonly mockedInputs: readonly string[];
  /** Without the file of `remote_state`. */
  readonly generated: readonly GeneratedFile[];
  readonly dependentParts: DependentParts | undefined;
  /** All that Terragrunt printed. It may hold credentials. */
  readonly config: Json;
}

export async function renderUnit(folder: string, options: TerragruntOptions): Promise<RenderedUnit> {
  const { answer: config, log } = await askTerragrunt(folder, ['render', '--json'], options);
  const inputs = objectAt(config, 'inputs');
  // A file that the unit only reads may have dependencies too, and only the log tells of those.
  const hasDependencies = !isEmpty(objectAt(config, 'dependency')) || log.includes('mock outputs');
  const dependentParts = hasDependencies
    ? await (await import('./dependencies')).findDependentParts(folder, log, options)
    : undefined;
  const generated = Object.entries(objectAt(config, 'generate'))
    .filter(([, block]) => valueAt(block, 'disable') !== true)
    .map(([name, block]) => generatedFile(name, block, stringAt(block, 'contents') ?? ''));
  return {
    folder,
    source: stringAt(config, 'terraform', 'source') || undefined,
    inputs,
    mockedInputs: Object.keys(inputs).filter((name) => dependentParts?.hasInput(name)),
    generated,
    dependentParts,
    config,
  };
}

export const generatedFile = (name: string, block: Json, contents: string): GeneratedFile => ({
  name,
  path: stringAt(block, 'path') ?? '',
  contents,
  overwrites: stringAt(block, 'if_exists') !== 'skip',
});

/** What the unit's `extra_arguments` blocks add to one command. */
export function extraArguments(
  { config }: RenderedUnit,
  command: string,
): { words: string[]; env: Record<string, string> } {
  const blocks = Object.values(objectAt(config, 'terraform', 'extra_arguments')).filter((block) =>
    listAt(block, 'commands').includes(command),
  );
  const variables = blocks.flatMap((block) => Object.entries(objectAt(block, 'env_vars')));
  return {
    words: blocks.flatMap((block) => listAt(block, 'arguments').map(String)),
    env: Object.fromEntries(variables.map(([name, value]) => [name, String(value)])),
  };
}

export function objectAt(json: Json | undefined, ...path: string[]): JsonObject {
  const found = valueAt(json, ...path);
  return isObject(found) ? found : {};
}
