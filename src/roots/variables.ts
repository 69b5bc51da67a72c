import { dirname, resolve } from 'node:path';
import { namedBlocks, parseFiles } from '../evidence/configuration/module-files';
import type { Root } from './root';

/** The names of the root module's variables. Undefined if its files are not all here, or cannot be parsed. */
export async function declaredVariables({ folder, files, unit }: Root): Promise<string[] | undefined> {
  if (unit && !unit.module) return undefined;
  const own = unit?.sources ?? files.sources().filter(({ file }) => resolve(dirname(file)) === resolve(folder));
  const parsed = await parseFiles(own);
  if (parsed.length === 0 || parsed.some(({ problem }) => problem)) return undefined;
  return [...namedBlocks(parsed, 'variable', 1).keys()];
}
