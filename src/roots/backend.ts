// Reaches a root's backend with terraform or tofu, from a scratch directory.
import { copyFileSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import type { ConfiguredBackend } from '../evidence/configuration/model';
import { type BackendAccess, refusal } from '../store/through-cli/access';
import { backendKey } from '../store/through-cli/backend-key';
import { attempt, DoctorError } from '../support/errors';
import { dataFolder, initialisedBackend } from '../terraform/root-layout';
import type { AccessOptions } from './access';
import { chooseCli } from './choose-cli';
import { standIn } from './scratch-root';

export async function reachBackend(
  root: string,
  configured: ConfiguredBackend,
  scratch: string,
  options: AccessOptions,
): Promise<BackendAccess> {
  const { env, binary, backendConfig = [] } = options;
  const { type, standalone, isEncrypted } = configured;
  const isLocal = type === 'local';
  const earlier = options.init || backendConfig.length > 0 ? undefined : initialisedBackend(dataFolder(root, env));
  if (!earlier && !options.init && backendConfig.length === 0 && !isLocal) {
    throw new DoctorError(
      `${root} keeps its state in the ${type} backend, and has not been initialised. Pass --init, with --backend-config if it needs that.`,
    );
  }
  const { cli, whyNotWrite } = chooseCli(root, binary, isEncrypted, env);
  const settings = JSON.stringify([standalone, earlier?.settings, backendConfig]);
  const [data, roots, noPlugins] = ['data', 'root', 'no-plugins'].map((name) => join(scratch, name)) as [
    string,
    string,
    string,
  ];
  attempt(`write to ${scratch}`, () => {
    for (const folder of [data, roots, noPlugins]) mkdirSync(folder);
    if (earlier) copyFileSync(earlier.file, join(data, 'terraform.tfstate'));
  });
  const folder = standIn(roots, root, standalone, settings, isLocal);

  // A `cloud` block may leave its workspace to the environment. Elsewhere a name there could create one.
  const unchosen = type === 'cloud' ? (options.workspace ?? env.TF_WORKSPACE) : undefined;
  // Version managers pick the program by the directory that it starts in, so that stays the root.
  const run: BackendAccess['run'] = (args, workspace = unchosen, input = undefined) =>
    cli.run([`-chdir=${folder}`, ...args], {
      cwd: root,
      env: { ...env, TF_DATA_DIR: data, TF_WORKSPACE: workspace },
      input,
    });

  if (!earlier) {
    // It then fails to find the state's providers, by which time the backend is ready.
    const init = await run([
      'init',
      '-no-color',
      '-get=false',
      `-plugin-dir=${noPlugins}`,
      ...backendConfig.map((setting) => `-backend-config=${setting}`),
    ]);
    if (!init.isOk && !isLocal && !initialisedBackend(data)) throw refusal({ name: cli.name, root }, 'init', init);
  }
  const key = backendKey(type, initialisedBackend(data)?.settings ?? {}, env);
  return { name: cli.name, root, type, key, isEncrypted, whyNotWrite, run };
}
