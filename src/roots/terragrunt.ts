// Reaches a Terragrunt unit's backend. Only Terragrunt knows the unit's settings, roles and hooks, so it runs it all.
import { existsSync, rmSync } from 'node:fs';
import { isAbsolute, join } from 'node:path';
import { openConfiguration } from '../evidence/configuration/files';
import { LOCK_FILE } from '../evidence/lock-file';
import { type BackendAccess, refusal } from '../store/through-cli/access';
import { backendKey } from '../store/through-cli/backend-key';
import { cleanUpOnce } from '../support/cleanup';
import { DoctorError } from '../support/errors';
import { parseJson, stringAt } from '../support/json';
import { dataFolder, initialisedBackend } from '../terraform/root-layout';
import { type Completion, UserCli } from '../terraform/user-cli';
import type { AccessOptions } from './access';
import { chooseCli } from './choose-cli';

const QUIET = {
  TG_NO_COLOR: 'true',
  TG_NO_TIPS: 'true',
  TG_TF_FORWARD_STDOUT: 'true',
  TG_LOG_LEVEL: 'error',
  TG_LOG_FORMAT: 'bare',
};

export async function reachUnit(
  root: string,
  isNamed: boolean,
  scratch: string,
  options: AccessOptions,
): Promise<BackendAccess> {
  const { env, binary } = options;
  const terragrunt = UserCli.find([isNamed ? (binary as string) : 'terragrunt'], env);
  if (!terragrunt) throw new DoctorError(`${root} is a Terragrunt unit, and terragrunt is not installed.`);
  const engine = chooseCli(root, (isNamed ? undefined : binary) ?? env.TG_TF_PATH, false, env);
  const isGuess = engine.whyNotWrite !== undefined;
  // Each dependency would inherit an absolute data directory, and an init there can copy its state over the unit's.
  const dataDirectory = isAbsolute(env.TF_DATA_DIR ?? '') ? undefined : env.TF_DATA_DIR;
  const base = {
    ...env,
    ...QUIET,
    TF_DATA_DIR: dataDirectory,
    TF_WORKSPACE: undefined,
    ...(!isGuess && { TG_TF_PATH: engine.cli.path }),
  };
  const invoke = (args: readonly string[], more: object, input?: Buffer): Promise<Completion> =>
    terragrunt.run(args, { cwd: root, env: { ...base, ...more }, input });

  // The unit's own cache is used as it is. If that does not work, as after a bump, a scratch one is initialised.
  let cache: Record<string, string> = { TG_NO_AUTO_INIT: 'true' };
  const isReady = !options.init && (await invoke(['run', '--', 'providers'], cache)).isOk;
  let workingFolder = isReady ? await findWorkingFolder() : undefined;
  if (!workingFolder || !initialisedBackend(dataFolder(workingFolder, base))) {
    cache = { ...cache, TG_DOWNLOAD_DIR: join(scratch, 'cache') };
    const lockFile = join(root, LOCK_FILE);
    const hasLockFile = existsSync(lockFile);
    // Terragrunt copies a new lock file into the unit.
    const tidy = cleanUpOnce(() => void (hasLockFile || rmSync(lockFile, { force: true })));
    const settings = (options.backendConfig ?? []).map((setting) => `-backend-config=${setting}`);
    const init = await invoke(
      ['run', '--', 'init', '-no-color', ...(hasLockFile ? ['-lockfile=readonly'] : []), ...settings],
      cache,
    ).finally(tidy);
    if (!init.isOk) throw refusal({ name: terragrunt.name, root }, 'init', init);
    workingFolder = await findWorkingFolder();
  }

  async function findWorkingFolder(): Promise<string> {
    const { stdout } = await invoke(['info', 'print'], cache);
    return stringAt(parseJson(stdout.toString()), 'working_dir') ?? root;
  }

  const initialised = initialisedBackend(dataFolder(workingFolder, base));
  if (!initialised)
    throw new DoctorError(`${root} is a Terragrunt unit without a backend. Name its state file itself.`);
  const { type, settings } = initialised;
  return {
    name: terragrunt.name,
    root,
    type,
    key: backendKey(type, settings, env),
    isEncrypted: Boolean(env.TF_ENCRYPTION || (await openConfiguration(workingFolder).backend())?.isEncrypted),
    whyNotWrite: isNamed ? undefined : engine.whyNotWrite,
    run: (args, workspace, input) => invoke(['run', '--', ...args], { ...cache, TF_WORKSPACE: workspace }, input),
  };
}
