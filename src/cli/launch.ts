// Starts the bundle from V8's compiled code, which the build saved. Compiling it anew takes longer than a small check.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

// The minified bundle has no names worth printing in a stack.
const name = process.env.TFDOCTOR_DEBUG ? 'main-debug' : 'main';
const filename = join(__dirname, `${name}.js`);

// V8 accepts the cache of another build of Node with the same V8 version, and may then crash. So each has its own.
const cacheFile = join(
  __dirname,
  `${name}-${process.version}-${process.arch}-${statSync(process.execPath).size}.cache`,
);

const cachedData = existsSync(cacheFile) ? readFileSync(cacheFile) : undefined;
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });
if (process.env.TFDOCTOR_SAVE_CODE_CACHE) process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));

// A script of its own cannot import, so it is lent this module's way to.
script.runInThisContext()(require, __dirname, (module: string) => import(module));
