// Lays out a Terragrunt unit as Terragrunt would before it runs Terraform, so that the forecast need not go through it.
import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { UNIT_FILES } from '../../evidence/root-files';
import { unitFolders } from '../../roots/terragrunt/files';
import { extraArguments, objectAt, type RenderedUnit, renderUnit } from '../../roots/terragrunt/render';
import type { Environment } from '../../support/environment';
import { listAt, stringAt } from '../../support/json';
import type { UserCli } from '../../terraform/user-cli';
import { moduleName, readManifest, sourcesIn } from '../modules';
import { getModules } from './install-modules';
import { linkEntries, type Overlay } from './overlay';
import { isWorkingFile, type ShownRoot, showRoot } from './private-copy';

export async function showUnit(
  overlay: Overlay,
  folder: string,
  cli: UserCli,
  options: { readonly env: Environment; readonly binary?: string },
): Promise<ShownRoot> {
  const unit = await renderUnit(folder, options);
  const isRemote = /^\w{2,}:|^\w+@|^(github\.com|bitbucket\.org)\//.test(unit.source ?? '');
  const module =
    unitFolders(unit, options.env)?.module ?? (await download(overlay, unit.source ?? '', cli, options.env));
  // The first file linked at a path wins, so the unit's own files override the module's.
  const place = overlay.placeOf(realpathSync.native(module));
  overlay.own(place);
  linkEntries(resolve(folder), place, (name) => name.startsWith('.') || isWorkingFile(name));
  const root = showRoot(overlay, module);
  for (const { path, contents, overwrites } of unit.generated) {
    if (overwrites || !existsSync(join(place, path))) overlay.write(join(place, path), contents);
  }

  const extra = extraArguments(unit, 'plan');
  const inputs = Object.entries(unit.inputs)
    .filter(([, value]) => value !== null)
    .map(([name, value]) => [`TF_VAR_${name}`, typeof value === 'string' ? value : JSON.stringify(value)]);
  const call = { file: UNIT_FILES.map((name) => join(place, name)).find(existsSync) ?? place, line: 1 };
  return {
    folder: place,
    originalOf(file) {
      const own = join(folder, relative(place, file));
      return existsSync(own) ? own : root.originalOf(file);
    },
    foreign: isRemote ? { name: moduleName(unit.source ?? ''), call } : undefined,
    variables: Object.fromEntries([
      ...inputs,
      ...Object.entries(extra.env).filter(([name]) => name.startsWith('TF_VAR_')),
    ]),
    variableArguments: [...variableWords(extra.words), ...variableFiles(unit).map((file) => `-var-file=${file}`)],
    mocked: unit.mockedInputs,
  };
}

const VARIABLE_FLAG = /^--?var(-file)?(=|$)/;

const variableWords = (words: readonly string[]): string[] =>
  words.filter((word, index) => VARIABLE_FLAG.test(word) || /^--?var(-file)?$/.test(words[index - 1] ?? ''));

const variableFiles = ({ config, folder }: RenderedUnit): string[] =>
  Object.values(objectAt(config, 'terraform', 'extra_arguments'))
    .filter((block) => listAt(block, 'commands').includes('plan'))
    .flatMap((block) => [
      ...listAt(block, 'required_var_files').map((file) => resolve(folder, String(file))),
      ...listAt(block, 'optional_var_files')
        .map((file) => resolve(folder, String(file)))
        .filter(existsSync),
    ]);

/** Terraform reads the same sources as Terragrunt, except that it spells a registry's differently. */
async function download(overlay: Overlay, source: string, cli: UserCli, env: Environment): Promise<string> {
  const [, host, path, version] = /^tfr:\/\/([^/]*)\/([^?]*)\?version=(.*)$/.exec(source) ?? [];
  const unit = path ? { source: host ? `${host}/${path}` : path, version } : { source };
  const root = join(overlay.base, 'download');
  overlay.write(join(root, 'main.tf.json'), JSON.stringify({ module: { unit } }));
  const dataFolder = join(root, '.terraform');
  const inner = /[^:/]\/\/([^?]*)/.exec(source.split('?')[0] as string)?.[1] ?? '';
  const expected = join(dataFolder, 'modules', 'unit', inner);
  await getModules(overlay, root, cli, env).catch((error) => {
    // Once it has the module, Terraform may complain that this call gives it no variables, and write no manifest.
    if (sourcesIn(expected).length === 0) throw error;
  });
  const entry = readManifest(dataFolder).find((one) => stringAt(one, 'Key') === 'unit');
  return resolve(root, stringAt(entry, 'Dir') ?? expected);
}
