// Runs a bundle from V8's compiled code, which the build saved. Compiling it anew takes longer than a small check.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { Script } from 'node:vm';

/** V8 accepts the cache of another build of Node with the same V8 version, and may then crash. So each has its own. */
export const cacheFileOf = (bundle: string): string =>
  bundle.replace(/\.js$/, `-${process.version}-${process.arch}-${statSync(process.execPath).size}.cache`);

/** The bundle must be plain ASCII, which is the quickest to read. */
export function compile(bundle: string): Script {
  const cacheFile = cacheFileOf(bundle);
  const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
  return new Script(readFileSync(bundle, 'latin1'), { filename: bundle, cachedData });
}
