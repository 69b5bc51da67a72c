// Reaches a root's backend with terraform or tofu, from a scratch directory.
import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseBackendConfig } from '../evidence/configuration/setting-files';
import { type BackendAccess, refusal } from '../store/through-cli/access';
import { backendKeys } from '../store/through-cli/backend-key';
import { backendIdentity } from '../store/through-cli/backup-identity';
import { secretsIn } from '../support/credentials';
import { attempt } from '../support/errors';
import { initialisedBackend } from '../terraform/root-layout';
import { chooseCli } from './choose-cli';
import { isEncrypted, type RootBackend } from './root-backend';
import { standIn } from './scratch-root';

export async function cliAccess(
  backend: RootBackend,
  scratch: string,
  chosen: string | undefined,
): Promise<BackendAccess> {
  const { root, type, env, earlier, terragruntSettings, unknown } = backend;
  // Only OpenTofu allows expressions in a backend.
  const { cli, whyNotWrite } = chooseCli(root, backend.binary, isEncrypted(backend) || unknown.length > 0, env);
  const files = await backend.configured.standalone(backend.variables);
  const [data, noPlugins, settingsFile] = [join(scratch, 'data'), join(scratch, 'none'), join(scratch, 'backend.json')];
  attempt(`write to ${scratch}`, () => {
    for (const folder of [data, noPlugins]) mkdirSync(folder);
    if (earlier) copyFileSync(earlier.file, join(data, 'terraform.tfstate'));
    if (terragruntSettings) writeFileSync(settingsFile, JSON.stringify(terragruntSettings));
  });
  const pathsInUse = JSON.stringify([files, backend.settings, backend.backendConfig, env]);
  const folder = standIn(join(scratch, 'root'), root, files, pathsInUse);

  // A `cloud` block may take its workspace from TF_WORKSPACE. On other backends, setting that could create a workspace.
  const unchosen = type === 'cloud' ? (chosen ?? env.TF_WORKSPACE) : undefined;
  const secrets = secretsIn(backend.settings);
  // Some version managers pick the program by the directory that it starts in, so that stays the root.
  const run: BackendAccess['run'] = (args, workspace = unchosen, input = undefined) =>
    cli.run([`-chdir=${folder}`, ...args], {
      cwd: root,
      env: { ...env, TF_DATA_DIR: data, TF_WORKSPACE: workspace },
      input,
      secrets,
    });

  if (!earlier) {
    const settings = [...(terragruntSettings ? [settingsFile] : []), ...(await withoutSecrets(backend, scratch))];
    // With an empty plugin directory, `init` fails to find the state's providers. By then the backend is ready.
    const init = await run([
      'init',
      '-no-color',
      '-get=false',
      `-plugin-dir=${noPlugins}`,
      ...settings.map((setting) => `-backend-config=${setting}`),
    ]);
    if (!init.isOk && !initialisedBackend(data)) throw refusal({ name: cli.name, root }, 'init', init);
  }
  const settings = initialisedBackend(data)?.settings ?? {};
  const [keys, identity] = [backendKeys(type, settings, env), backendIdentity(type, settings, env, root)];
  return { name: cli.name, root, type, ...keys, identity, isEncrypted: isEncrypted(backend), whyNotWrite, run };
}

/** Other users can see a program's arguments, so each `NAME=VALUE` that holds a credential becomes a file. */
const withoutSecrets = ({ root, backendConfig }: RootBackend, scratch: string): Promise<string[]> =>
  Promise.all(
    backendConfig.map(async (argument, index) => {
      const setting = argument.includes('=') ? await parseBackendConfig(root, [argument]) : {};
      if (secretsIn(setting).length === 0) return argument;
      const file = join(scratch, `setting-${index}.json`);
      attempt(`write to ${scratch}`, () => writeFileSync(file, JSON.stringify(setting)));
      return file;
    }),
  );
