// Has OpenTofu decrypt or encrypt a state, in a scratch root with the root's `encryption` block and no backend.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Store } from '../store/store';
import { refusal } from '../store/through-cli/access';
import { type Cipher, encryptedStore } from '../store/through-cli/encrypted';
import { stateIn } from '../store/through-cli/store';
import { attempt } from '../support/errors';
import { privateFolder } from '../support/private-folder';
import { readBytes } from '../support/text';
import { chooseCli } from './choose-cli';
import { WORKSPACES_FOLDER } from './root';
import type { RootBackend } from './root-backend';
import { standIn } from './scratch-root';

export const throughCipher = (storage: Store, backend: RootBackend, workspace: string): Store =>
  encryptedStore(storage, cipherOf(backend, workspace));

function cipherOf(backend: RootBackend, workspace: string): Cipher {
  const { root, configured, variables, binary, env } = backend;

  async function runOn(stored: Buffer, command: string[], input?: Buffer): Promise<{ stdout: Buffer; stored: Buffer }> {
    const { cli } = chooseCli(root, binary, true, env);
    const files = await configured.standalone(variables, { withBackend: false });
    const scratch = privateFolder();
    try {
      const folder = standIn(join(scratch.path, 'root'), root, files, JSON.stringify([files, env.TF_ENCRYPTION]));
      // The key may depend on the workspace.
      const file = join(
        folder,
        ...(workspace === 'default' ? [] : [WORKSPACES_FOLDER, workspace]),
        'terraform.tfstate',
      );
      attempt(`write to ${scratch.path}`, () => {
        mkdirSync(dirname(file), { recursive: true });
        writeFileSync(file, stored, { flag: 'wx' });
      });
      const done = await cli.run([`-chdir=${folder}`, ...command], {
        cwd: root,
        env: { ...env, TF_DATA_DIR: join(scratch.path, 'data'), TF_WORKSPACE: workspace },
        input,
        secrets: (variables.var ?? []).map((assignment) => assignment.replace(/^[^=]*=/, '')),
      });
      if (!done.isOk) throw refusal({ name: cli.name, root }, command.slice(0, 2).join(' '), done);
      return { stdout: done.stdout, stored: readBytes(file) };
    } finally {
      scratch.remove();
    }
  }

  return {
    decrypt: async (stored) => stateIn((await runOn(stored, ['state', 'pull'])).stdout) ?? stored,
    encrypt: async (clear) => (await runOn(Buffer.alloc(0), ['state', 'push', '-'], clear)).stored,
  };
}
