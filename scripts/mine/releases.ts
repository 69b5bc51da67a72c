// Which releases to compare, and how to run one.
import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { RunningProvider } from '../../src/provider/provider';
import { groupBy, unique } from '../../src/support/collections';
import { DoctorError } from '../../src/support/errors';
import { compareVersions, parseVersion } from '../../src/terraform/version';
import { install, providerBinary } from '../../test/support/binaries';

const UPGRADE_SECONDS = 20;

/** The providers that conda-forge has in more than one major version. */
export const PROVIDERS = `archive aws azuread azurerm cloudflare dns docker external github gitlab google helm http
  keycloak kubernetes local null random template tls vault`.split(/\s+/);

export interface Pair {
  readonly older: string;
  readonly newer: string;
}

export const startRelease = (provider: string, version: string): Promise<RunningProvider> =>
  RunningProvider.start({
    name: `${provider} ${version}`,
    binary: providerBinary(provider, version),
    seconds: UPGRADE_SECONDS,
  });

/** Also deletes the copy in micromamba's package cache. One build of aws takes a gigabyte. */
export function discardBuild(provider: string, version: string): void {
  const prefix = install(`terraform-provider-${provider}`, version);
  const records = join(prefix, 'conda-meta');
  const copies = readdirSync(records)
    .filter((file) => file.endsWith('.json'))
    .flatMap(
      (file): string | string[] => JSON.parse(readFileSync(join(records, file), 'utf8')).extracted_package_dir ?? [],
    )
    .flatMap((folder) => [folder, `${folder}.conda`, `${folder}.tar.bz2`]);
  for (const path of [...copies, prefix]) rmSync(path, { recursive: true, force: true });
}

/** Sorts the versions in rising order, and drops duplicates. */
export const inOrder = (versions: readonly string[]): string[] =>
  unique(versions)
    .flatMap((text) => parseVersion(text) ?? [])
    .sort(compareVersions)
    .map(({ text }) => text);

/** The builds on conda-forge, in rising order, one list for each major version. */
export function buildsByMajor(provider: string): string[][] {
  const query = ['search', '--json', '-c', 'conda-forge', `terraform-provider-${provider}`];
  const reply = JSON.parse(execFileSync('micromamba', query, { encoding: 'utf8', maxBuffer: 1 << 26 }));
  const versions = inOrder(reply.result.pkgs.map((build: { version: string }) => build.version));
  return [...groupBy(versions, (version) => version.split('.')[0]).values()];
}

/**
 * Pairs the first release of each major version with its last. Pairs that last one with both ends of the next major
 * version, and with the newest release.
 */
export function majorPairs(majors: readonly (readonly string[])[]): Pair[] {
  const newest = majors.at(-1)?.at(-1);
  return majors.flatMap((major, index) => {
    const [first, last, next] = [major[0], major.at(-1), majors[index + 1]];
    return [...pairsFrom(first, [last]), ...pairsFrom(last, [next?.[0], next?.at(-1), newest])];
  });
}

/**
 * Pairs every `step`th build with the next such build, and with the newest. This finds changes within a major version.
 */
export function stepPairs(builds: readonly string[], step: number): Pair[] {
  const chosen = builds.filter((_, index) => index % step === 0);
  return chosen.flatMap((older, index) => pairsFrom(older, [chosen[index + 1], builds.at(-1)]));
}

const pairsFrom = (older: string | undefined, targets: readonly (string | undefined)[]): Pair[] =>
  unique(targets).flatMap((newer) => (older && newer && newer !== older ? { older, newer } : []));

/** Drops the oldest builds of each major version until one starts. Builds from before Terraform 0.12 do not start. */
export async function runnable(provider: string, majors: readonly string[][]): Promise<string[][]> {
  const usable: string[][] = [];
  for (const major of majors) {
    let first = 0;
    while (first < major.length && !(await starts(provider, major[first] as string))) first++;
    if (first < major.length) usable.push(major.slice(first));
  }
  return usable;
}

async function starts(provider: string, version: string): Promise<boolean> {
  try {
    (await startRelease(provider, version)).stop();
    return true;
  } catch (error) {
    if (!(error instanceof DoctorError)) throw error;
    console.error(`Skipped: ${error.message}`);
    return false;
  }
}
