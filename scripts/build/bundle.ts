import { execSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build, type Metafile } from 'esbuild';
import { dependencies } from '../../package.json';

/** What every run needs is bundled. The `dependencies` are large, and stay outside to be loaded on demand. */
export async function bundle(): Promise<void> {
  const { metafile } = await build({
    entryPoints: { cli: 'src/cli/main.ts', index: 'src/index.ts' },
    outdir: 'dist',
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    external: Object.keys(dependencies),
    minifyWhitespace: true,
    lineLimit: 200,
    metafile: true,
    logLevel: 'warning',
  });
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licenses(metafile));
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
