// Has the user's own CLI install a root's modules into the private copy. This step may use the network.
import { cpSync, existsSync, realpathSync } from 'node:fs';
import { basename, join, relative, resolve } from 'node:path';
import { openConfiguration } from '../../evidence/configuration/files';
import { secretsIn, withoutCredentials } from '../../support/credentials';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { type JsonObject, stringAt } from '../../support/json';
import type { UserCli } from '../../terraform/user-cli';
import { manifestIn, readManifest, sourcesIn } from '../modules';
import type { Overlay } from './overlay';

/** The root and the local modules that it calls. */
export function localFolders(root: string): string[] {
  const folders = new Set([root]);
  for (const folder of folders) {
    for (const called of openConfiguration(folder).calledFolders().filter(existsSync))
      folders.add(realpathSync.native(called));
  }
  return [...folders];
}

/** How far above its own directory any path in these modules leads. */
export const levelsClimbed = (folders: readonly string[]): number =>
  folders
    .flatMap(sourcesIn)
    .flatMap(({ text }) => text.match(/(\.\.[/\\"]+)+/g) ?? [])
    .reduce((most, climb) => Math.max(most, climb.split('..').length - 1), 0);

/** Modules that `init` has already downloaded into the user's root need not be downloaded again. */
export function reuseModules(original: string, copy: string): void {
  const [from, to] = [original, copy].map((root) => join(root, '.terraform', 'modules')) as [string, string];
  if (existsSync(from))
    cpSync(realpathSync(from), to, { recursive: true, filter: (path) => basename(path) !== '.git' });
}

/** A module's source may use a variable, but only in the versions whose `get` takes variables. */
export async function getModules(
  overlay: Overlay,
  root: string,
  cli: UserCli,
  env: Environment,
  variables: readonly string[] = [],
): Promise<void> {
  const invocation = {
    cwd: root,
    env: { ...env, TF_DATA_DIR: undefined, TF_WORKSPACE: undefined, TF_ENCRYPTION: undefined },
  };
  const takesVariables =
    variables.length > 0 && (await cli.run(['get', '-help'], invocation)).stdout.includes('-var-file');
  const { isOk, complaint } = await cli.run(['get', '-no-color', ...(takesVariables ? variables : [])], invocation);
  if (!isOk) throw new DoctorError(`${cli.name} get says:\n${withoutCredentials(complaint, secretsIn(env))}`);

  // Terraform follows links, so the manifest may point at the user's own directories, which must not be edited.
  const dataFolder = join(root, '.terraform');
  const entries = readManifest(dataFolder).map((entry) => {
    const folder = resolve(root, stringAt(entry, 'Dir') ?? '');
    const place = overlay.holds(folder) ? folder : overlay.show(folder, levelsClimbed([folder]));
    return { ...(entry as JsonObject), Dir: relative(root, place).replaceAll('\\', '/') || '.' };
  });
  overlay.write(manifestIn(dataFolder), JSON.stringify({ Modules: entries }));
}
