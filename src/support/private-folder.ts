import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { cleanUpOnce } from './cleanup';
import { attempt } from './errors';

/** A socket's path has room for about 100 bytes. */
const LONGEST_PARENT = 60;

/** A temporary directory that only we can enter, with a path short enough to hold a socket. It is gone by the exit. */
export function privateFolder(): { path: string; remove: () => void } {
  const parent = process.platform === 'win32' || tmpdir().length <= LONGEST_PARENT ? tmpdir() : '/tmp';
  const path = attempt(`make a directory in ${parent}`, () => mkdtempSync(join(parent, 'tfdoctor-')));
  return { path, remove: cleanUpOnce(() => rmSync(path, { recursive: true, force: true, maxRetries: 3 })) };
}
