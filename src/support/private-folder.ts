import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanUpOnce } from './cleanup';
import { attempt } from './errors';

/** A socket's path has room for about 100 bytes. */
const LONGEST_SOCKET_PARENT = 60;

interface PrivateFolder {
  readonly path: string;
  readonly remove: () => void;
}

/** A temporary directory that only we can enter. It is gone by the exit. */
export function privateFolder(parent = tmpdir()): PrivateFolder {
  const path = attempt(`make a directory in ${parent}`, () => mkdtempSync(join(parent, 'tfdoctor-')));
  return { path, remove: cleanUpOnce(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 })) };
}

/** A private folder whose path is short enough to hold a socket. */
export const socketFolder = (): PrivateFolder =>
  privateFolder(process.platform === 'win32' || tmpdir().length <= LONGEST_SOCKET_PARENT ? tmpdir() : '/tmp');
