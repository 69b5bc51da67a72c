// A file named sdk.ts or *-sdk.ts holds only exports of a vendor's package. Each becomes a chunk in dist/sdk, which the
// command and the library share, and load only when they meet its backend.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Script } from 'node:vm';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { cacheFileOf } from '../../src/support/compiled';

const FOLDER = 'src/store';
const SDK_FILE = /[\\/-]sdk(\.ts)?$/;

const chunkName = (file: string): string => relative(FOLDER, file).replace(/\.ts$/, '').replace(/[\\/]/g, '-');

const asAscii = (code: string): string =>
  code.replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A CommonJS bundle in the form that src/support/compiled.ts runs. */
export const asScript = (code: string): string =>
  `(function (require, module, exports, __filename, __dirname, importModule) {${asAscii(code).replace(/\bimport\((?=\s*")/g, 'importModule(')}})`;

export const loadSdksFromChunks: Plugin = {
  name: 'load-sdks-from-chunks',
  setup(build) {
    build.onResolve({ filter: SDK_FILE }, ({ path, resolveDir }) =>
      path.startsWith('.') && resolveDir.startsWith(resolve(FOLDER))
        ? { path: chunkName(resolve(resolveDir, path)), namespace: 'chunk' }
        : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'chunk' }, ({ path }) => ({
      contents: `module.exports = require('./compiled').runCompiled(__dirname, 'sdk/${path}', 'all');`,
      resolveDir: resolve('src/support'),
    }));
  },
};

export async function bundleSdks(common: BuildOptions): Promise<Metafile> {
  const files = readdirSync(FOLDER, { recursive: true, encoding: 'utf8' })
    .filter((file) => SDK_FILE.test(file))
    .map((file) => `${FOLDER}/${file}`);
  // A second copy of one of our own modules would have its own error classes.
  const impure = files.find((file) => /from '\./.test(readFileSync(file, 'utf8')));
  if (impure) throw new Error(`${impure} may only export from packages`);
  const { outputFiles, metafile } = await build({
    ...common,
    entryPoints: Object.fromEntries(files.map((file) => [chunkName(file), file])),
    outdir: 'dist/sdk',
    // The packages' ES modules let the unused commands be left out.
    mainFields: ['module', 'main'],
    supported: { 'dynamic-import': false },
    define: {
      'import.meta.url': 'chunkUrl',
      // The warning is about later releases of the SDK, and this one is fixed by the lock file.
      'process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED': '"true"',
    },
    banner: { js: 'const chunkUrl = require("node:url").pathToFileURL(__filename).href;' },
    minify: true,
    write: false,
    metafile: true,
  });
  mkdirSync('dist/sdk');
  for (const { path, text } of outputFiles) {
    writeFileSync(path, asScript(text));
    saveCompiled(path);
  }
  return metafile;
}

/** V8 would otherwise compile a function only when it is first called, and the build calls none of these. */
function saveCompiled(chunk: string): void {
  setFlagsFromString('--no-lazy');
  const script = new Script(readFileSync(chunk, 'latin1'), { filename: chunk });
  // A cache is accepted only under the flags that it was saved with.
  setFlagsFromString('--lazy');
  writeFileSync(cacheFileOf(chunk, 'all'), script.createCachedData());
}
