// Writes src/checkers/schemas/<provider>.json from the schemas of real provider builds.
// Usage: npm run tables [-- PROVIDER...]
import { writeFileSync } from 'node:fs';
import { RunningProvider } from '../src/provider/provider';
import { unique } from '../src/support/collections';
import { providerBinary } from '../test/support/binaries';
import { encodeRow, type Samples } from './build/samples';

/** In rising order: the first and the last build that conda-forge has of each major version. */
const RELEASES: Record<string, string> = {
  aws: '2.70.0 3.0.0 3.74.1 4.0.0 4.67.0 5.16.0 5.100.0 6.0.0 6.46.0',
  azurerm: '1.44.0 2.1.0 2.99.0 3.0.1 3.62.1 4.59.0 4.74.0',
  google: '2.18.1 3.0.0 3.90.0 4.0.0 4.84.0 5.0.0 5.42.0 6.0.1 6.49.2 7.0.0 7.33.0',
  helm: '1.2.0 1.3.2 2.0.1 2.17.0 3.0.0 3.1.2',
  kubernetes: '1.11.0 1.13.3 2.0.1 2.38.0 3.0.0 3.1.0',
  random: '2.3.0 3.0.0 3.9.0',
  tls: '2.2.0 3.0.0 3.1.0 4.0.4 4.3.0',
  vault: '3.0.1 5.8.0 5.9.0',
};

async function schemaVersions(type: string, release: string): Promise<Map<string, number | undefined>> {
  const binary = providerBinary(type, release);
  let provider: RunningProvider | undefined;
  try {
    provider = await RunningProvider.start({ name: `${type} ${release}`, binary, seconds: 60 });
    return new Map(provider.types.map((name) => [name, provider?.schemaOf(name)?.version]));
  } finally {
    provider?.stop();
  }
}

async function sample(type: string, releases: string[]): Promise<Samples> {
  const columns: Map<string, number | undefined>[] = [];
  for (const release of releases) {
    const column = await schemaVersions(type, release);
    console.log(`${type} ${release}: ${column.size} types`);
    columns.push(column);
  }
  const names = unique(columns.flatMap((column) => [...column.keys()])).sort();
  const rows = names.map((name) => [name, encodeRow(columns.map((column) => column.get(name)))]);
  return { releases, types: Object.fromEntries(rows) };
}

async function main(wanted: string[]): Promise<void> {
  for (const type of wanted.length > 0 ? wanted : Object.keys(RELEASES)) {
    const releases = RELEASES[type]?.split(' ');
    if (!releases)
      throw new Error(`no releases of ${type} are listed; choose from ${Object.keys(RELEASES).join(', ')}`);
    writeFileSync(`src/checkers/schemas/${type}.json`, `${JSON.stringify(await sample(type, releases), null, 1)}\n`);
  }
}

main(process.argv.slice(2)).catch((error: Error) => {
  console.error(error.message);
  process.exitCode = 1;
});
