import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { GUIDES } from '../../src/checkers/schemas/guides';
import type { Guide, RemovingRelease } from '../../src/checkers/schemas/guides/guide';
import type { Removal, SchemaTable } from '../../src/checkers/schemas/table';
import { contains } from '../../src/rules/ranges';
import { compareTo, parseVersion, type Version } from '../../src/terraform/version';
import { type Changes, historiesOf } from './histories';
import { runsOf, type Samples } from './samples';

export function writeSchemaTables(): void {
  mkdirSync('dist/schemas');
  for (const [provider, guide] of Object.entries(GUIDES)) {
    const file = `src/checkers/schemas/${provider}.json`;
    const samples: Samples = existsSync(file) ? readJson(file) : { releases: [], types: {} };
    const changes: Changes = existsSync(file)
      ? readJson(`src/checkers/schemas/changes/${provider}.json`)
      : { newest: '', types: {} };
    const removals = removalsOf(provider, samples, guide);
    const lines = Object.entries(historiesOf(samples, changes, removals)).map((entry) => entry.join(': '));
    const table: SchemaTable = {
      releases: samples.releases,
      histories: `\n${lines.join('\n')}\n`,
      removals,
    };
    writeFileSync(`dist/schemas/${provider}.json`, JSON.stringify(table));
  }
}

const readJson = <T>(file: string): T => JSON.parse(readFileSync(file, 'utf8'));

const parsed = (release: string): Version => parseVersion(release) as Version;

/** Throws wherever the guide and the samples disagree, so that new samples cannot leave a stale claim behind. */
export function removalsOf(prefix: string, samples: Samples, guide: Guide): Record<string, Removal> {
  const typesIn = (list = ''): string[] => (list.match(/\S+/g) ?? []).map((name) => `${prefix}_${name}`);
  const entries = new Map(guide.removals.flatMap((entry) => typesIn(entry.types).map((type) => [type, entry])));
  for (const type of Object.keys(samples.types)) {
    const entry = entries.get(type) ?? entryForLoss(type, samples, guide);
    if (entry) entries.set(type, entry);
  }
  const movable = typesIn(guide.movable?.types);
  const described = [
    ...typesIn(Object.keys({ ...guide.successors, ...guide.blockedBy, ...guide.remarks }).join(' ')),
    ...movable,
  ];
  const stray = described.find((type) => !entries.has(type));
  if (stray) throw new Error(`the guide describes ${stray}, which no release removes`);

  const removals: Record<string, Removal> = {};
  for (const [type, { release, restored, provider, link }] of entries) {
    const name = type.slice(prefix.length + 1);
    removals[type] = {
      introduced: release,
      fixed: restored,
      provider,
      successors: typesIn(guide.successors?.[name]),
      movableSince: movable.includes(type) ? guide.movable?.since : undefined,
      blockedBy: guide.blockedBy?.[name],
      remark: guide.remarks?.[name],
      link,
    };
    checkAgainst(samples, type, removals[type]);
  }
  return removals;
}

/** The entry whose release lies between the last sample that has the type and the first that lacks it. */
function entryForLoss(type: string, samples: Samples, { removals }: Guide): RemovingRelease | undefined {
  const runs = runsOf(samples, type);
  const index = runs.findIndex((run, at) => at > 0 && run.schemaVersion === undefined);
  const [present, absent] = [runs[index - 1]?.last, runs[index]?.first];
  if (!present || !absent) return undefined;
  const [entry, ...others] = removals.filter(
    ({ release, types }) =>
      !types && compareTo(parsed(release), present) > 0 && compareTo(parsed(release), absent) <= 0,
  );
  if (entry && others.length === 0) return entry;
  throw new Error(`${type} is in ${present} and not in ${absent}: name its removal in src/checkers/schemas/guides`);
}

function checkAgainst(samples: Samples, type: string, removal: Removal): void {
  const runs = runsOf(samples, type);
  for (const [index, { first, last, schemaVersion }] of runs.entries()) {
    const isPresent = schemaVersion !== undefined;
    // Absent from the start means that it had not been added yet.
    if (index === 0 && !isPresent) continue;
    const wrong = [first, last].find((release) => contains(removal, parsed(release)) === isPresent);
    if (wrong) throw new Error(`${type} is ${isPresent ? 'in' : 'not in'} ${wrong}, against what the guide says`);
  }
  const unknown = removal.successors.find((successor) => !Object.hasOwn(samples.types, successor));
  if (unknown && samples.releases.length > 0) throw new Error(`no sampled release has the successor ${unknown}`);
}
