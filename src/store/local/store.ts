import { existsSync } from 'node:fs';
import { causeOf, codeOf, DoctorError } from '../../support/errors';
import type { Store, StoreOptions } from '../store';
import { readWhole } from './large-file';

/** A file that the user named must exist. One that a root implies may not, until the first apply. */
export const fileStore = (file: string, options: StoreOptions, isImplied = false): Store => ({
  source: file,
  file,
  read: async () => (isImplied && !existsSync(file) ? undefined : readWhenUnlocked(file, options.lockTimeout)),
  writer: async () => (await import('./writer')).localWriter(file, options),
});

const RETRY_MILLISECONDS = 100;

/** On Windows, a file that Terraform has locked cannot even be read. */
async function readWhenUnlocked(file: string, lockTimeout = 0): Promise<Buffer> {
  const deadline = Date.now() + lockTimeout * 1000;
  for (;;) {
    try {
      return await readWhole(file);
    } catch (error) {
      if (codeOf(error) !== 'EBUSY' || Date.now() >= deadline) {
        throw new DoctorError(`cannot read ${file}: ${causeOf(error)}`);
      }
    }
    await new Promise((resolve) => setTimeout(resolve, RETRY_MILLISECONDS));
  }
}

export const memoryStore = (source: string, read: () => Promise<Buffer>): Store => ({
  source,
  read,
  async writer() {
    throw new DoctorError(`${source} cannot be written back. Name the file or its root, or pass --write-to FILE.`);
  },
});
