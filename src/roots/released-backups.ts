import { join } from 'node:path';
import type { Store } from '../store/store';
import { backendKey } from '../store/through-cli/backend-key';
import type { RootBackend } from './root-backend';

/** Version 0.1 wrote pg's states and encrypted files through the CLI, and filed their backups under the root. */
export function withReleasedBackups(store: Store, workspace: string, backend: RootBackend, backupDir?: string): Store {
  const { type, settings, env, root } = backend;
  if (type !== 'pg' && !(type === 'local' && store.decrypt)) return store;
  return {
    ...store,
    async writer() {
      const { releasedBackups } = await import('../store/through-cli/backup-identity');
      const { userFolder } = await import('../support/environment');
      const writer = await store.writer();
      const home = backupDir ?? join(userFolder('XDG_STATE_HOME', env), 'backups');
      const name = { type, key: backendKey(type, settings, env), workspace };
      return { ...writer, inheritedBackups: () => releasedBackups(home, name, root, writer.backups, store.read) };
    },
  };
}
