// Runs a bundle from V8's compiled code. Compiling it anew takes as long as the rest of a small check.
import { readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { orElse } from './errors';

/** V8 accepts the cache of another build of Node with the same V8 version, and may then crash. So each has its own. */
export const cacheFileOf = (bundle: string, use: string): string =>
  bundle.replace(/\.js$/, `-${use}-${process.version}-${process.arch}-${statSync(process.execPath).size}.cache`);

/**
 * Returns the bundle's exports. A cache holds only the functions that have run, so each `use` has its own.
 * The build saves the usual ones. Any other, as under another Node, is saved by the first run that does not fail.
 */
export function runCompiled(folder: string, name: string, use: string): unknown {
  const filename = join(folder, `${name}.js`);
  const cacheFile = cacheFileOf(filename, use);
  const cachedData = orElse(undefined, () => readFileSync(cacheFile));
  // The build keeps bundles to ASCII, which is the quickest to read.
  const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
  if (!cachedData || script.cachedDataRejected || process.env.TFDOCTOR_SAVE_CODE_CACHE) {
    process.once('exit', (status) => {
      if (status !== 1) orElse(undefined, () => save(script, cacheFile));
    });
  }
  const bundle = { exports: {} };
  // A vm script cannot import by itself, so it is given this module's import function.
  script.runInThisContext()(require, bundle, bundle.exports, filename, dirname(filename), (id: string) => import(id));
  return bundle.exports;
}

/** A cache is executable code, so it is only ever kept beside the bundle. A read-only installation has none. */
function save(script: Script, cacheFile: string): void {
  const draft = `${cacheFile}.${process.pid}`;
  try {
    writeFileSync(draft, script.createCachedData(), { flag: 'wx', flush: true });
    renameSync(draft, cacheFile);
  } finally {
    rmSync(draft, { force: true });
  }
}
