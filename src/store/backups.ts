// A backup is the old state, byte for byte, named <base>.tfdoctor-<time>-<digest>.backup. The digest is of the state
// that replaced it, which tells `restore` whether anything has been written since.
import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  openSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFile,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { WRITE_MARKER } from '../state/refusals';
import { cleanUpOnce } from '../support/cleanup';
import { attempt, causeOf, DoctorError } from '../support/errors';

export interface BackupPlace {
  readonly folder: string;
  /** Contains `.tfstate`, so that the usual `*.tfstate.*` in a .gitignore covers the backups. */
  readonly base: string;
}

export interface Backup {
  readonly file: string;
  /** ISO 8601. Undefined, like the digest, for a file that we did not name. */
  readonly time?: string;
  readonly resultDigest?: string;
}

const DIGEST_LENGTH = 16;
const SUFFIX = /\.tfdoctor-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)(\d{3})Z-([\da-f]{16})\.backup$/;

export function describeBackup(file: string): Backup {
  const parts = SUFFIX.exec(file);
  if (!parts) return { file };
  const [, year, month, day, hour, minute, second, milli, resultDigest] = parts;
  return { file, time: `${year}-${month}-${day}T${hour}:${minute}:${second}.${milli}Z`, resultDigest };
}

/** Newest first. */
export function listBackups({ folder, base }: BackupPlace): Backup[] {
  const names = existsSync(folder) ? attempt(`list ${folder}`, () => readdirSync(folder)) : [];
  return names
    .filter((name) => SUFFIX.test(name) && name.replace(SUFFIX, '') === base)
    .sort()
    .reverse()
    .map((name) => describeBackup(join(folder, name)));
}

export interface BackupSources {
  readonly backups: BackupPlace;
  /** Backups of this state that version 0.1 kept elsewhere. */
  inheritedBackups?(): Promise<Backup[]>;
}

/** Newest first. */
export async function allBackups(sources: BackupSources): Promise<Backup[]> {
  const backups = [...listBackups(sources.backups), ...((await sources.inheritedBackups?.()) ?? [])];
  return backups.sort((a, b) => Date.parse(b.time ?? '') - Date.parse(a.time ?? ''));
}

/** A name holds the digest of the bytes, or of the content if the state was pushed through the CLI. */
export const isReplacedBy = (backup: Backup, digest: string): boolean =>
  backup.resultDigest === digest.slice(0, DIGEST_LENGTH);

/** A backup that another thread is writing. The file gets its name only once it is whole and on the disk. */
export interface BegunBackup {
  /** Returns its path. */
  finish(digestOfResult: string): Promise<string>;
  abandon(): void;
}

export function beginBackup(place: BackupPlace, bytes: Buffer): BegunBackup {
  // Names must sort in order of writing even if the clock has been set back.
  const time = Math.max(Date.now(), Date.parse(listBackups(place)[0]?.time ?? '1970') + 1);
  const stem = join(place.folder, `${place.base}.tfdoctor-${new Date(time).toISOString().replace(/[-:.]/g, '')}`);
  const partial = `${stem}-${process.pid}.partial`;
  const abandon = cleanUpOnce(() => void (existsSync(partial) && rmSync(partial)));
  const written = writeSynced(partial, bytes);
  // `finish` reports the failure.
  written.catch(() => {});
  return {
    abandon,
    async finish(digest) {
      try {
        await written;
        // A half-written state is saved too, but under a name that is never taken for a backup.
        const file = bytes[0] === WRITE_MARKER ? `${stem}.torn` : `${stem}-${digest.slice(0, DIGEST_LENGTH)}.backup`;
        renameSync(partial, file);
        syncFolder(place.folder);
        return file;
      } catch (error) {
        throw new DoctorError(`cannot save a backup in ${place.folder}: ${causeOf(error)}. The state was not changed.`);
      } finally {
        abandon();
      }
    },
  };
}

/** The file is opened synchronously, so the write has already started when this returns its promise. */
async function writeSynced(file: string, bytes: Buffer): Promise<void> {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  const descriptor = openSync(file, 'wx', 0o600);
  await promisify(writeFile)(descriptor, bytes, { flush: true }).finally(() => closeSync(descriptor));
}

function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(folder, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const baseFor = (file: string): string => basename(file) + (file.endsWith('.tfstate') ? '' : '.tfstate');
