import { existsSync } from 'node:fs';
import { DoctorError } from '../../support/errors';
import { readBytes } from '../../support/text';
import type { Store, StoreOptions } from '../store';

/** A file that the user named must exist. One that a root implies may not, until the first apply. */
export const fileStore = (file: string, options: StoreOptions, isImplied = false): Store => ({
  source: file,
  file,
  read: async () => (isImplied && !existsSync(file) ? undefined : readBytes(file)),
  writer: async () => (await import('./writer')).localWriter(file, options),
});

export const memoryStore = (source: string, read: () => Promise<Buffer>): Store => ({
  source,
  read,
  async writer() {
    throw new DoctorError(`${source} cannot be written back. Name the file or its root, or pass --write-to FILE.`);
  },
});
