import type { Store } from '../store/store';
import { backendKey } from '../store/through-cli/backend-key';
import { releasedBackups } from '../store/through-cli/backup-identity';
import { encryptedStore } from '../store/through-cli/encrypted';
import { cipherOf } from './cipher';
import type { RootBackend } from './root-backend';
import type { OpenBackend } from './workspaces';

/** Puts OpenTofu's encryption between the stores of a storage and their readers. */
export function encryptedStores(
  storage: OpenBackend,
  backend: RootBackend,
  backupDir: string | undefined,
): OpenBackend {
  const { type, settings, env, root } = backend;
  return {
    ...storage,
    storeOf(workspace) {
      const store = encryptedStore(storage.storeOf(workspace), cipherOf(backend, workspace));
      if (type !== 'local' || !backupDir) return store;
      // Version 0.1 pushed an encrypted file through the CLI, and kept its backups as it did a remote state's.
      const name = { type, key: backendKey(type, settings, env), workspace };
      const writer: Store['writer'] = async () => {
        const own = await store.writer();
        return { ...own, inheritedBackups: () => releasedBackups(backupDir, name, root, own.backups, store.read) };
      };
      return { ...store, writer };
    },
  };
}
