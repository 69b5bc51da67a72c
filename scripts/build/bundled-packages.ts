// npm does not know of the packages that are bundled, so dist lists them: with their licences, and for scanners.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import type { Metafile } from 'esbuild';
import own from '../../package.json';
import { groupBy, unique } from '../../src/support/collections';

/** Its WebAssembly file is copied, not bundled. */
const GRAMMAR = 'node_modules/@tree-sitter-grammars/tree-sitter-hcl';

export function describeBundledPackages(metafiles: readonly Metafile[]): void {
  const used = metafiles
    .flatMap(({ outputs }) => Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs)))
    .filter(([, { bytesInOutput }]) => bytesInOutput > 0)
    .flatMap(([file]) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(file) ?? []);
  const folders = unique([...used, GRAMMAR]).sort();
  writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licenses(folders));
  writeFileSync('dist/bom.cdx.json', `${JSON.stringify(billOfMaterials(folders), null, 2)}\n`);
}

interface Manifest {
  readonly name: string;
  readonly version: string;
  readonly license?: string;
}

const manifestOf = (folder: string): Manifest => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

const componentOf = ({ name, version }: Manifest) => ({
  type: 'library',
  name,
  version,
  purl: `pkg:npm/${name.replace('@', '%40')}@${version}`,
});

function billOfMaterials(folders: readonly string[]): object {
  // One version of a package can be installed in several folders.
  const components = new Map(folders.map((folder) => componentOf(manifestOf(folder))).map((one) => [one.purl, one]));
  return {
    bomFormat: 'CycloneDX',
    specVersion: '1.5',
    version: 1,
    metadata: { component: componentOf(own) },
    components: [...components.values()],
  };
}

/** Many packages of one vendor have the same text, which is given once. */
const licenses = (folders: readonly string[]): string =>
  [...groupBy(folders, licenseOf)]
    .map(([text, group]) => `${group.map((folder) => manifestOf(folder).name).join('\n')}\n\n${text}`)
    .join('\n\n');

function licenseOf(folder: string): string {
  const files = readdirSync(folder).filter((name) => /^(licen[cs]e|notice)/i.test(name));
  if (files.length > 0) return files.map((name) => readFileSync(`${folder}/${name}`, 'utf8')).join('\n');
  const readme = readdirSync(folder).find((name) => /^readme/i.test(name));
  const section = readme && /^#+ *licen[cs]e\s[^#]*copyright[^#]*/im.exec(readFileSync(`${folder}/${readme}`, 'utf8'));
  if (section) return section[0];
  return `Licensed under ${manifestOf(folder).license}. The package comes without a copy of the text.\n`;
}
