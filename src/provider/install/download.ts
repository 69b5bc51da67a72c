// Has the user's own CLI install a provider. Each download is kept as a small root with its own lock file.
import { mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LOCK_FILE } from '../../evidence/lock-file';
import { cleanUpOnce } from '../../support/cleanup';
import { attempt, DoctorError } from '../../support/errors';
import { hclString } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';
import { namesTerragrunt, UserCli } from '../../terraform/user-cli';
import type { SupplyOptions, Wanted } from './wanted';

export async function download(wanted: Wanted, destination: string, options: SupplyOptions): Promise<void> {
  const { provider, version, hashes, name } = wanted;
  const { env, binary, pluginDirs = [] } = options;
  const isNamed = binary && !namesTerragrunt(options);
  const names = isNamed ? [binary] : [programOf(provider.host), 'terraform', 'tofu'];
  const cli = UserCli.find(names, env);
  if (!cli) {
    const missing = isNamed ? `${binary} is not installed` : 'neither terraform nor tofu is on the PATH';
    throw new DoctorError(`cannot get ${name}: ${missing}. Install it, or pass --plugin-dir.`);
  }

  const scratch = attempt(`make a directory in ${dirname(destination)}`, () => {
    mkdirSync(dirname(destination), { recursive: true });
    return mkdtempSync(`${destination}.partial-`);
  });
  const removeScratch = cleanUpOnce(() => rmSync(scratch, { recursive: true, force: true }));
  try {
    const requirement = { wanted: { source: provider.address, version } };
    writeFileSync(join(scratch, 'main.tf.json'), JSON.stringify({ terraform: { required_providers: requirement } }));
    if (hashes.length > 0) {
      const entry = `version = "${version}"\nhashes = [${hashes.map(hclString).join(', ')}]`;
      writeFileSync(join(scratch, LOCK_FILE), `provider "${provider.address}" {\n${entry}\n}\n`);
    }
    options.onProgress?.(`Getting ${name} with ${cli.name} init`);
    const args = [
      'init',
      '-backend=false',
      '-no-color',
      ...pluginDirs.map((folder) => `-plugin-dir=${resolve(folder)}`),
    ];
    const { isOk, complaint } = await cli.run(args, {
      cwd: scratch,
      env: { ...env, TF_DATA_DIR: '', TF_WORKSPACE: '' },
    });
    if (!isOk) throw new DoctorError(`cannot get ${name}. ${cli.name} init says:\n${complaint}`);
    rmSync(destination, { recursive: true, force: true });
    try {
      renameSync(scratch, destination);
    } catch {
      // Another run has just put the same download there. The caller checks whatever it finds.
    }
  } finally {
    removeScratch();
  }
}
