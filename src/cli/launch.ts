// Starts the bundle from V8's compiled code, which the build saved. Compiling it anew takes longer than a small check.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';

const filename = join(__dirname, 'main.js');
const cacheFile = join(__dirname, 'main.cache');

// V8 passes over a cache that another version of it made.
const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData: readFileSync(cacheFile) });
if (process.env.TFDOCTOR_SAVE_CODE_CACHE) process.on('exit', () => writeFileSync(cacheFile, script.createCachedData()));

// A script of its own cannot import, so it is lent this module's way to.
script.runInThisContext()(require, __dirname, (name: string) => import(name));
