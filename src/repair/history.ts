// The earlier versions of a state: our backups, Terraform's own, and those that the backend keeps.
import { readdirSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { State } from '../state/model';
import { parseState } from '../state/parse';
import { allBackups, type Backup, type BackupPlace, listBackups } from '../store/backups';
import type { StateWriter, Store } from '../store/store';
import { groupBy } from '../support/collections';
import { DoctorError, orElse } from '../support/errors';
import { readBytes } from '../support/text';

/** What saved a version: our `fix` or `edit`, our `restore`, an apply, a `terraform state` command, or the backend. */
export type Origin = 'repair' | 'restore' | 'apply' | 'state command' | 'backend';

export interface HistoryEntry {
  /** What `--backup` and `diff` take: a file, or `version:ID`. */
  readonly name: string;
  readonly origin: Origin;
  /** ISO 8601. */
  readonly time?: string;
}

export interface EarlierVersion {
  readonly name: string;
  /** Decrypted, if the state is stored encrypted. */
  read(): Promise<Buffer>;
}

export interface History {
  /** Newest first. */
  readonly versions: readonly (EarlierVersion & HistoryEntry)[];
  /** Why some of the history could not be listed. */
  readonly problems: readonly string[];
}

export const VERSION_PREFIX = 'version:';

/** What a restore replaces is saved under another name, so that a second restore does not put it back. */
export const placeForRestores = ({ folder, base }: BackupPlace): BackupPlace => ({
  folder,
  base: `${base}.before-restore`,
});

const newestFirst = <T extends { time?: string }>(items: T[]): T[] =>
  items.sort((a, b) => Date.parse(b.time ?? '1970') - Date.parse(a.time ?? '1970'));

/** tfdoctor's own backups, from repairs and from restores, newest first. */
export const ownBackups = async (writer: StateWriter): Promise<(Backup & { origin: Origin })[]> =>
  newestFirst([
    ...listBackups(placeForRestores(writer.backups)).map((backup) => ({ ...backup, origin: 'restore' as const })),
    ...(await allBackups(writer)).map((backup) => ({ ...backup, origin: 'repair' as const })),
  ]);

export const savedIn = (file: string, { decrypt }: Pick<Store, 'decrypt'>): EarlierVersion => ({
  name: file,
  read: async () => (decrypt ? decrypt(readBytes(file)) : readBytes(file)),
});

export async function historyOfStore(store: Store): Promise<History> {
  const problems: string[] = [];
  // A role may read a state and not its versions, and a state that cannot be written has no backups of ours.
  const orNone = <T>(listing: Promise<T[]>): Promise<T[]> =>
    listing.catch((error) => {
      if (!(error instanceof DoctorError)) throw error;
      problems.push(error.message);
      return [];
    });
  const [own, kept] = await Promise.all([orNone(store.writer().then(ownBackups)), orNone(backendVersions(store))]);
  const files = [...own, ...(store.file ? terraformBackups(store.file) : [])];
  const saved = files.map(({ file, origin, time }) => ({ ...savedIn(file, store), origin, time }));
  return { versions: newestFirst([...saved, ...kept]), problems };
}

const backendVersions = async (store: Store): Promise<History['versions'][number][]> =>
  ((await store.earlierVersions?.()) ?? []).map((version) => ({
    name: VERSION_PREFIX + version.id,
    origin: 'backend',
    time: version.time,
    read: () => version.read(),
  }));

/** An apply writes `FILE.backup`, and a `state` command `FILE.SECONDS.backup`. */
function terraformBackups(stateFile: string): { file: string; origin: Origin; time?: string }[] {
  const [folder, base] = [dirname(stateFile), basename(stateFile)];
  return orElse([], () => readdirSync(folder)).flatMap((name) => {
    const match = name.startsWith(base) && /^(?:\.(\d{1,11}))?\.backup$/.exec(name.slice(base.length));
    const file = join(folder, name);
    const stats = match ? statSync(file, { throwIfNoEntry: false }) : undefined;
    if (!match || !stats?.isFile()) return [];
    const time = (match[1] ? new Date(Number(match[1]) * 1000) : stats.mtime).toISOString();
    return { file, origin: match[1] ? 'state command' : 'apply', time };
  });
}

/** `name` is a file, or `version:ID`. */
export async function findVersion(store: Store, name: string): Promise<EarlierVersion> {
  if (!name.startsWith(VERSION_PREFIX)) return savedIn(name, store);
  const version = (await backendVersions(store)).find((kept) => kept.name === name);
  if (!version) throw new DoctorError(`${store.source} has no ${name}. \`tfdoctor restore --list\` shows its history.`);
  return version;
}

export interface LoadedVersion {
  readonly name: string;
  readonly state: State;
}

/** A bucket may keep thousands of versions, and each is a download. */
const MOST_VERSIONS = 100;

/**
 * The versions of one lineage that load, highest serial first. Times cannot order them, since copying a file changes
 * its time and some backends give none. Without a lineage, that of the newest version is taken.
 */
export async function* loadVersions({ versions }: History, wanted?: string): AsyncGenerator<LoadedVersion> {
  let lineage = wanted;
  async function nextOf(queue: EarlierVersion[]): Promise<LoadedVersion | undefined> {
    for (let version = queue.shift(); version; version = queue.shift()) {
      const bytes = await version.read();
      const state = orElse(undefined, () => parseState(bytes, ''));
      lineage ??= state?.lineage;
      if (state && state.lineage === lineage) return { name: version.name, state };
    }
    return undefined;
  }
  // The versions of each origin are already in order, so only the first of each is in memory.
  const heads: { queue: EarlierVersion[]; loaded: LoadedVersion }[] = [];
  async function advance(queue: EarlierVersion[]): Promise<void> {
    const loaded = await nextOf(queue);
    if (loaded) heads.push({ queue, loaded });
    heads.sort((a, b) => Number(b.loaded.state.serial - a.loaded.state.serial));
  }
  for (const alike of groupBy(versions, ({ origin }) => origin).values()) await advance(alike.slice(0, MOST_VERSIONS));
  for (let head = heads.shift(); head; head = heads.shift()) {
    yield head.loaded;
    await advance(head.queue);
  }
}
