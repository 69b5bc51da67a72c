import type { Store } from '../store/store';
import type { RootBackend } from './root-backend';

/** Version 0.1 kept the backups of an encrypted state in clear, so they are compared with the decrypted state. */
export function withReleasedBackups(store: Store, workspace: string, backend: RootBackend, backupDir?: string): Store {
  const { type, settings, env, root } = backend;
  if (!store.decrypt || (type !== 'pg' && type !== 'local')) return store;
  return {
    ...store,
    async writer() {
      const { backupHome, ownBackupsIn, releasedPlace } = await import('../store/direct/backup-place');
      const { backendKeys } = await import('../store/through-cli/backend-key');
      const writer = await store.writer();
      const name = { type, workspace, root, ...backendKeys(type, settings, env) };
      const shared = releasedPlace(backupHome({ backupDir, env }), name);
      // A state that no longer decrypts must not hide its other backups.
      const read = () => store.read().catch(() => undefined);
      return { ...writer, inheritedBackups: () => ownBackupsIn(shared, writer.backups, read, type === 'local') };
    },
  };
}
