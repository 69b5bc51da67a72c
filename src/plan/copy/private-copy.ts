// The copy of a root that a forecast plans. Nothing that Terraform does there reaches the user's files or backend.
import { realpathSync } from 'node:fs';
import { join, relative } from 'node:path';
import { blocksOf } from '../../evidence/configuration/module-files';
import { namesIn } from '../../evidence/configuration/sources';
import type { State } from '../../state/model';
import type { Environment } from '../../support/environment';
import type { UserCli } from '../../terraform/user-cli';
import { type InstalledModule, installedModules } from '../modules';
import { disconnect } from './disconnect';
import { getModules, levelsClimbed, localFolders, reuseModules } from './install-modules';
import type { Overlay } from './overlay';
import { type VariableOptions, variableArguments } from './variables';

/** What Terraform keeps in a root for itself, and tests, whose modules it would install too. */
export const isWorkingFile = (name: string): boolean =>
  /^\.terraform(\.lock\.hcl|\.tfstate\.lock\.info)?$|^(terraform|errored)\.tfstate|\.(tf|tofu)test\.(hcl|json)$/.test(
    name,
  );

/** A root's files, as they show in the overlay. */
export interface ShownRoot {
  readonly folder: string;
  /** The user's own file for one in the overlay. */
  originalOf(file: string): string;
  /** `TF_VAR_` variables that something other than the user's environment gives. */
  readonly variables?: Environment;
  readonly variableArguments?: readonly string[];
  /** Set if the root module itself was downloaded. */
  readonly foreign?: InstalledModule['foreign'];
  /** The variables whose values are only stand-ins. */
  readonly mocked?: readonly string[];
}

export interface PrivateCopy extends ShownRoot {
  readonly overlay: Overlay;
  readonly modules: readonly InstalledModule[];
  /** What `import` blocks point at, without keys. */
  readonly imported: readonly string[];
  readonly workspace: string;
  readonly variableArguments: readonly string[];
  /** Writes the state again, without the resources of these types. Each is `managed TYPE` or `data TYPE`. */
  writeState(withoutTypes: ReadonlySet<string>): void;
}

export function showRoot(overlay: Overlay, root: string): ShownRoot {
  const real = realpathSync.native(root);
  const folders = localFolders(real);
  const levels = levelsClimbed(folders);
  const hasTests = namesIn(join(real, 'tests')).some(isWorkingFile);
  const folder = overlay.show(real, levels, (name) => isWorkingFile(name) || (name === 'tests' && hasTests));
  for (const module of folders.slice(1)) overlay.show(module, levels);
  reuseModules(real, folder);
  return { folder, originalOf: (file) => join(root, relative(folder, file)) };
}

export interface CopySettings {
  readonly state: State;
  readonly workspace: string | undefined;
  readonly cli: UserCli;
  /** The user's, for downloading modules. */
  readonly env: Environment;
  readonly given?: VariableOptions;
}

export async function makePrivate(overlay: Overlay, root: ShownRoot, settings: CopySettings): Promise<PrivateCopy> {
  const { state, workspace = 'default', cli, env, given = {} } = settings;
  const dataFolder = join(root.folder, '.terraform');
  let modules = await installedModules(root.folder, dataFolder, root.foreign);
  const rootFiles = modules[0]?.files ?? [];
  const variables = [
    ...(root.variableArguments ?? []),
    ...variableArguments(rootFiles, root.originalOf(root.folder), given),
  ];
  // The root goes first, because `get` has the user's credentials and may ask the backend for a variable.
  const imported = disconnect(overlay, modules.slice(0, 1), state, root.originalOf);
  if (blocksOf(rootFiles, 'module', 1).length > 0) {
    await getModules(overlay, root.folder, cli, { ...root.variables, ...env }, variables);
    modules = await installedModules(root.folder, dataFolder, root.foreign);
    imported.push(...disconnect(overlay, modules.slice(1), state, root.originalOf));
  }
  const place = workspace === 'default' ? [] : ['terraform.tfstate.d', workspace];
  const writeState = (withoutTypes: ReadonlySet<string>): void =>
    overlay.write(join(root.folder, ...place, 'terraform.tfstate'), stateWithout(state, withoutTypes));
  writeState(new Set());
  return { ...root, overlay, modules, imported, workspace, variableArguments: variables, writeState };
}

function stateWithout({ bytes, resources }: State, types: ReadonlySet<string>): Buffer | string {
  if (resources.length === 0) return '';
  if (types.size === 0) return bytes;
  const kept = resources.filter(({ mode, type }) => !types.has(`${mode} ${type}`));
  return `{"version":4,"resources":[${kept.map(({ start, end }) => bytes.toString('utf8', start, end))}]}`;
}
