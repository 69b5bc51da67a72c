import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { dependencies } from '../../package.json';
import { groupBy } from '../../src/support/collections';
import { asAscii, bundleSdks, loadSdksFromChunks } from './sdk-chunks';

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
  const entryPoints = { cli: 'src/cli/launch.ts', index: 'src/index.ts' };
  const [command, sdks] = await Promise.all([
    bundleCommand('main', true),
    bundleSdks(COMMON),
    bundleCommand('main-debug', false),
    build({ ...COMMON, entryPoints, plugins: [loadSdksFromChunks], outdir: 'dist' }),
  ]);
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licenses([command, sdks]));
}

async function bundleCommand(name: string, minify: boolean): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints: ['src/cli/main.ts'],
    plugins: [withoutChildProcess, loadSdksFromChunks],
    minify,
    write: false,
    metafile: true,
  });
  // In the form that src/cli/launch.ts runs.
  const code = asAscii(String(outputFiles[0]?.text).replace(/\bimport\((?=\s*")/g, 'importModule('));
  writeFileSync(`dist/${name}.js`, `(function (require, __dirname, importModule) {${code}})`);
  return metafile;
}

/** V8 compiles a function when it is first called, so the cache is saved after runs of the usual kinds. */
export function saveCodeCache(): void {
  const env = { TFDOCTOR_SAVE_CODE_CACHE: '1' };
  const targets = ['fixtures/demo', 'fixtures/aws/batch-job-queue-v0/broken.tfstate', '--provider', 'aws@6.0.0'];
  for (const line of ['check', 'check --recursive --format json', 'fix --dry-run']) {
    spawnSync(process.execPath, ['dist/cli.js', ...line.split(' '), ...targets], { env });
  }
}

function licenses(metafiles: Metafile[]): string {
  const folders = metafiles
    .flatMap(({ inputs }) => Object.keys(inputs))
    .flatMap((file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const packages = [...new Set([...folders, 'node_modules/@tree-sitter-grammars/tree-sitter-hcl'])].sort();
  // Many packages of one vendor have the same text, which is given once.
  return [...groupBy(packages, licenseOf)]
    .map(([text, group]) => `${group.map((folder) => folder.split('node_modules/').at(-1)).join('\n')}\n\n${text}`)
    .join('\n\n');
}

function licenseOf(folder: string): string {
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  if (files.length > 0) return files.map((name) => readFileSync(`${folder}/${name}`, 'utf8')).join('\n');
  const readme = readdirSync(folder).find((name) => /^readme/i.test(name));
  const section = readme && /^#+ *licen[cs]e\s[^#]*copyright[^#]*/im.exec(readFileSync(`${folder}/${readme}`, 'utf8'));
  if (section) return section[0];
  const { license } = JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));
  return `Licensed under ${license}. The package comes without a copy of the text.\n`;
}

export function emitTypes(): void {
  const emit = '--declaration --emitDeclarationOnly --noCheck --rootDir src --outDir dist/types';
  execSync(`tsc --ignoreConfig --strict --target es2023 --module preserve --types node ${emit} src/index.ts`, {
    stdio: 'inherit',
  });
}
