// Finds the modules that a root's local `module` blocks do not reach: those that `init` downloaded, and a Terragrunt
// unit's source.
import { join, resolve } from 'node:path';
import { orElse } from '../support/errors';
import { listAt, parseJson, stringAt } from '../support/json';
import { openConfiguration } from './configuration/files';
import type { ConfigurationFiles } from './configuration/model';
import { isLocalSource } from './configuration/sources';
import { DISK } from './file-tree';
import { UNIT_FILES } from './root-files';
import { readUnit } from './terragrunt-files';

export interface ModuleFiles {
  /** What the addresses in it start with, such as `module.a.`. */
  readonly prefix: string;
  readonly files: ConfigurationFiles;
}

export function outsideModules(root: string): ModuleFiles[] {
  const unitFile = UNIT_FILES.map((name) => join(root, name)).find(DISK.has);
  const sources = unitFile ? readUnit(unitFile).modules.map((files) => ({ prefix: '', files })) : [];
  const manifest = orElse([], () =>
    listAt(parseJson(DISK.readText(join(root, '.terraform/modules/modules.json'))), 'Modules'),
  );
  const downloaded = manifest.flatMap((entry) => {
    const [key, source, folder] = ['Key', 'Source', 'Dir'].map((name) => stringAt(entry, name));
    if (!key || !source || !folder || isLocalSource(source)) return [];
    return { prefix: `module.${key.replaceAll('.', '.module.')}.`, files: openConfiguration(resolve(root, folder)) };
  });
  return [...sources, ...downloaded];
}
