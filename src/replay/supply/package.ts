// An unpacked provider: a directory with the executable in it.
import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readdirSync, statSync } from 'node:fs';
import { join, sep } from 'node:path';
import type { Provider } from '../../state/provider-address';
import { causeOf, DoctorError } from '../../support/errors';

const GO_NAMES: Record<string, string> = { win32: 'windows', x64: 'amd64', ia32: '386' };

export const PLATFORM = [process.platform, process.arch].map((name) => GO_NAMES[name] ?? name).join('_');

/** Where a data directory, a plugin cache or a mirror keeps it. */
export const packageFolder = (base: string, { address }: Provider, version: string): string =>
  join(base, address, version, PLATFORM);

export const isExecutableOf = ({ type }: Provider, name: string): boolean =>
  new RegExp(`^terraform-provider-${type}($|[_.])`).test(name) && !name.endsWith('.zip');

export function executableIn(folder: string, provider: Provider): string | undefined {
  const name = existsSync(folder)
    ? readdirSync(folder)
        .sort()
        .find((name) => isExecutableOf(provider, name))
    : undefined;
  return name && join(folder, name);
}

/** The `h1:` hash of a lock file. */
export async function hashOf(folder: string): Promise<string> {
  const summary = createHash('sha256');
  try {
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => name.replaceAll(sep, '/'));
    for (const name of names.filter((name) => statSync(join(folder, name)).isFile()).sort()) {
      const hash = createHash('sha256');
      for await (const chunk of createReadStream(join(folder, name), { highWaterMark: 1 << 20 })) hash.update(chunk);
      summary.update(`${hash.digest('hex')}  ${name}\n`);
    }
  } catch (error) {
    throw new DoctorError(`cannot read ${folder}: ${causeOf(error)}`);
  }
  return `h1:${summary.digest('base64')}`;
}
