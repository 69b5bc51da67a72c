import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { type BuildOptions, build, type Metafile, type Plugin } from 'esbuild';
import { dependencies } from '../../package.json';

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
  await build({ ...COMMON, entryPoints: { cli: 'src/cli/launch.ts', index: 'src/index.ts' }, outdir: 'dist' });
  const [metafile] = await Promise.all([bundleCommand('main', true), bundleCommand('main-debug', false)]);
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licenses(metafile));
}

async function bundleCommand(name: string, minify: boolean): Promise<Metafile> {
  const { outputFiles, metafile } = await build({
    ...COMMON,
    entryPoints: ['src/cli/main.ts'],
    plugins: [withoutChildProcess],
    minify,
    write: false,
    metafile: true,
  });
  // In the form that src/cli/launch.ts runs. Plain ASCII is the quickest to read.
  const code = String(outputFiles[0]?.text)
    .replace(/\bimport\((?=\s*")/g, 'importModule(')
    .replace(/[^\0-\x7f]/g, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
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

function licenses(metafile: Metafile): string {
  const folders = Object.keys(metafile.inputs).flatMap(
    (file) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? [],
  );
  return [...new Set([...folders, 'node_modules/@tree-sitter-grammars/tree-sitter-hcl'])]
    .map((folder) => {
      const license = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      return `${folder.split('node_modules/').at(-1)}\n\n${readFileSync(`${folder}/${license}`, 'utf8')}`;
    })
    .join('\n\n');
}

export function emitTypes(): void {
  const emit = '--declaration --emitDeclarationOnly --noCheck --rootDir src --outDir dist/types';
  execSync(`tsc --ignoreConfig --strict --target es2023 --module preserve --types node ${emit} src/index.ts`, {
    stdio: 'inherit',
  });
}
