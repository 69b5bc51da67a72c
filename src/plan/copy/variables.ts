import { resolve } from 'node:path';
import { type ModuleFile, namedBlocks } from '../../evidence/configuration/module-files';
import { readBytes } from '../../support/text';
import { variableNameOf } from '../../terraform/assignment';

export interface VariableOptions {
  readonly var?: readonly string[];
  readonly varFile?: readonly string[];
}

/** One command may cover many roots, so a value is passed only to those that declare its variable. */
export function variableArguments(rootFiles: readonly ModuleFile[], root: string, options: VariableOptions): string[] {
  const declared = namedBlocks(rootFiles, 'variable', 1);
  const files = (options.varFile ?? []).map((file) => resolve(root, file));
  for (const file of files) readBytes(file);
  const values = (options.var ?? []).filter((assignment) => declared.has(variableNameOf(assignment)));
  return [...files.map((file) => `-var-file=${file}`), ...values.map((assignment) => `-var=${assignment}`)];
}
