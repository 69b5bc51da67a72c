// Finds the modules that a root's local `module` blocks do not reach: those that `init` downloaded, and a Terragrunt
// unit's source.
import { join, resolve } from 'node:path';
import { orElse } from '../support/errors';
import { listAt, parseJson, stringAt } from '../support/json';
import { NO_CONFIGURATION, openConfiguration } from './configuration/files';
import type { ConfigurationFiles } from './configuration/model';
import { isLocalSource } from './configuration/sources';
import type { Downloads } from './evidence';
import { DISK } from './file-tree';
import { UNIT_FILES } from './root-files';
import { readUnit } from './terragrunt-files';

export interface ModuleFiles {
  /** What the addresses in it start with, such as `module.a.`. */
  readonly prefix: string;
  readonly files: ConfigurationFiles;
}

/** A module that is not at hand is left out, or has no files. */
export function outsideModules(root: string, downloads: Downloads | undefined): ModuleFiles[] {
  const { workingFolder = root, data = join(root, '.terraform'), unitModule } = downloads ?? {};
  const manifest = orElse([], () => listAt(parseJson(DISK.readText(join(data, 'modules/modules.json'))), 'Modules'));
  const downloaded = manifest.flatMap((entry) => {
    const [key, source, folder] = ['Key', 'Source', 'Dir'].map((name) => stringAt(entry, name));
    if (!key || !source || !folder || isLocalSource(source)) return [];
    const prefix = `module.${key.replaceAll('.', '.module.')}.`;
    return { prefix, files: openConfiguration(resolve(workingFolder, folder)) };
  });
  return [...unitModules(root, unitModule).map((files) => ({ prefix: '', files })), ...downloaded];
}

function unitModules(root: string, rendered: string | undefined): readonly ConfigurationFiles[] {
  const unitFile = UNIT_FILES.map((name) => join(root, name)).find(DISK.has);
  if (!unitFile) return [];
  if (rendered) return resolve(rendered) === resolve(root) ? [] : [openConfiguration(rendered)];
  const { modules, hasOtherSource } = readUnit(unitFile);
  return hasOtherSource ? [...modules, NO_CONFIGURATION] : modules;
}
