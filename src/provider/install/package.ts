// An unpacked provider: a directory with the executable in it.
import { createHash } from 'node:crypto';
import { readdirSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { causeOf, DoctorError, orElse } from '../../support/errors';
import type { Provider } from '../../terraform/provider-address';
import { type Cache, identityOf } from './cache';

const GO_NAMES: Record<string, string> = { win32: 'windows', x64: 'amd64', ia32: '386' };

export const PLATFORM = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join('_');

/** Where a data directory, a plugin cache or a mirror keeps it. */
export const packageFolder = (base: string, { address }: Provider, version: string): string =>
  join(base, address, version, PLATFORM);

export const isExecutableOf = ({ type }: Provider, name: string): boolean =>
  new RegExp(`^terraform-provider-${type}($|[_.])`).test(name) && !name.endsWith('.zip');

export interface Package {
  readonly binary: string;
  /** The `h1:` hash of its directory, if that had to be worked out. */
  readonly hash?: string;
}

export function executableIn(folder: string, provider: Provider): string | undefined {
  const names = orElse([], () => readdirSync(folder)).sort();
  const name = names.find((name) => isExecutableOf(provider, name));
  return name && join(folder, name);
}

/** Clocks are coarse, so a file this new could change again and keep its times. */
const SETTLED_MILLISECONDS = 2000;

/**
 * The `h1:` hash of a lock file. A large provider takes longer to hash than to run, so the hash is kept for as long as
 * no file's inode, size or times have changed. A program can set a file's modification time, but not its change time.
 */
export async function hashOf(folder: string, cache?: Cache): Promise<string> {
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll(sep, '/'));
    const files = names
      .sort()
      .map((name) => ({ name, stats: statSync(join(folder, name)) }))
      .filter(({ stats }) => stats.isFile());
    const key = `hash ${files.map(({ name, stats }) => `${name} ${identityOf(stats)} ${stats.ctimeMs}`)}`;
    const kept = cache?.read(key)?.toString();
    if (kept) return kept;
    const isSettled = files.every(({ stats }) => Date.now() - stats.ctimeMs > SETTLED_MILLISECONDS);
    const summary = createHash('sha256');
    for (const { name } of files) summary.update(`${await hashOfFile(join(folder, name))}  ${name}\n`);
    const hash = `h1:${summary.digest('base64')}`;
    if (isSettled) cache?.write(key, Buffer.from(hash));
    return hash;
  } catch (error) {
    throw new DoctorError(`cannot read ${folder}: ${causeOf(error)}`);
  }
}

/** Reads into one buffer while it hashes the other. A stream allocates each chunk anew, and takes a fifth longer. */
async function hashOfFile(path: string): Promise<string> {
  const hash = createHash('sha256');
  const [first, second] = [Buffer.allocUnsafe(1 << 20), Buffer.allocUnsafe(1 << 20)];
  const file = await open(path);
  try {
    for (let chunk = await file.read(first); chunk.bytesRead > 0; ) {
      const next = file.read(chunk.buffer === first ? second : first);
      hash.update(chunk.buffer.subarray(0, chunk.bytesRead));
      chunk = await next;
    }
    return hash.digest('hex');
  } finally {
    await file.close();
  }
}
