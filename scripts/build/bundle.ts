import { execSync, spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { dependencies } from '../../package.json';
import { describeBundledPackages } from './bundled-packages';
import { asScript, bundleSdks, loadSdksFromChunks } from './sdk-chunks';

const COMMON: BuildOptions = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  external: Object.keys(dependencies),
  minifyWhitespace: true,
  legalComments: 'none',
  lineLimit: 200,
  logLevel: 'warning',
};

/** commander loads child_process, and with it net and stream, for a feature that we do not use. */
const withoutChildProcess: Plugin = {
  name: 'commander-without-child-process',
  setup(build) {
    build.onResolve({ filter: /^node:child_process$/ }, ({ importer }) =>
      importer.includes('commander') ? { path: 'nothing', namespace: 'empty' } : undefined,
    );
    build.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** What every run needs is bundled. The `dependencies` are large, and stay outside to be loaded on demand. */
export async function bundle(): Promise<void> {
  const [command, library, sdks] = await Promise.all([
    bundleScript('src/cli/main.ts', 'main', true),
    bundleScript('src/index.ts', 'library', false),
    bundleSdks(COMMON),
    bundleScript('src/cli/main.ts', 'main-debug', false),
    build({ ...COMMON, entryPoints: { cli: 'src/cli/launch.ts' }, outdir: 'dist' }),
    bundleLibraryLoader(),
  ]);
  describeBundledPackages([command, library, sdks]);
}

async function bundleScript(entry: string, name: string, minify: boolean): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints: [entry],
    plugins: [withoutChildProcess, loadSdksFromChunks],
    minify,
    write: false,
    metafile: true,
  });
  writeFileSync(`dist/${name}.js`, asScript(String(outputFiles[0]?.text)));
  return metafile;
}

/** Node finds the names for `import { check }` by reading the file, so each export is spelled out. */
async function bundleLibraryLoader(): Promise<void> {
  const names = Object.keys(await import('../../src/index')).filter((name) => name !== 'default');
  const contents = `
    const library = require('./src/support/compiled').runCompiled(__dirname, 'library', 'check');
    ${names.map((name) => `exports.${name} = library.${name};`).join('\n')}`;
  await build({ ...COMMON, stdin: { contents, resolveDir: '.' }, outfile: 'dist/index.js' });
}

/** V8 compiles a function when it is first called, so the caches are saved after runs of the usual kinds. */
export function saveCodeCaches(): void {
  const run = (...args: string[]) => spawnSync(process.execPath, args, { env: { TFDOCTOR_SAVE_CODE_CACHE: '1' } });
  const targets = ['fixtures/demo', 'fixtures/aws/batch-job-queue-v0/broken.tfstate'];
  for (const line of ['check', 'check --recursive --format json', 'fix --dry-run'])
    run('dist/cli.js', ...line.split(' '), ...targets, '--provider', 'aws@6.0.0');
  run('-e', `require('./dist').check(${JSON.stringify({ targets, providers: ['aws@6.0.0'] })})`);
}

export function emitTypes(): void {
  const emit = '--declaration --emitDeclarationOnly --noCheck --rootDir src --outDir dist/types';
  execSync(`tsc --ignoreConfig --strict --target es2023 --module preserve --types node ${emit} src/index.ts`, {
    stdio: 'inherit',
  });
}
