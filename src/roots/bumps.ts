// Which roots' provider versions have changed since a git revision.
import { join } from 'node:path';
import type { LockedProvider } from '../evidence/evidence';
import { LOCK_FILE, parseLockFile, readLockFile } from '../evidence/lock-file';
import { lockedEntry } from '../evidence/provider-versions';
import { remember } from '../support/collections';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { decodeText } from '../support/text';
import { satisfies } from '../terraform/version';
import type { Repositories } from './repository';
import { Revision } from './revision';
import type { Root } from './root';

const CONFIGURATION_FILES = ['*.tf', '*.tf.json', '*.tofu', '*.tofu.json'];
const VERSION_LINE = '(^|[^_[:alnum:]])version"?[[:space:]]*[=:]';

export async function bumpedRoots(
  places: readonly Root[],
  since: string,
  repositories: Repositories,
  env: Environment,
): Promise<Root[]> {
  const histories = new Map<string, { revision: Revision; locks: Set<string>; constraints: Set<string> }>();
  const bumped: Root[] = [];
  for (const place of places) {
    const top = repositories.topOf(place.folder);
    if (!top) throw new DoctorError(`--changed-since needs a git repository, and ${place.folder} is in none.`);
    const { revision, locks, constraints } = remember(histories, top, () => {
      const revision = new Revision(top, since, env);
      return {
        revision,
        locks: revision.changedFolders([LOCK_FILE]),
        constraints: revision.changedFolders(CONFIGURATION_FILES, VERSION_LINE),
      };
    });
    const folder = repositories.folderPath(place.folder);
    let lockFile: LockedProvider[] | undefined;
    let isBumped = true;
    try {
      const folders = constraints.size > 0 ? [place.folder, ...place.files.calledFolders()] : [];
      const hasNewConstraint = folders.some((module) => constraints.has(repositories.folderPath(module)));
      if (!locks.has(folder) && !hasNewConstraint) continue;
      const path = repositories.filePath(join(place.folder, LOCK_FILE));
      const bytes = revision.read(path);
      lockFile = bytes && parseLockFile(decodeText(bytes), `${since}:${path}`);
      const current = readLockFile(place.folder);
      isBumped =
        versionsOf(lockFile) !== versionsOf(current) || (hasNewConstraint && (await isHalfBumped(place, current)));
    } catch (error) {
      // A root whose files cannot be read is picked, so that examining it says why.
      if (!(error instanceof DoctorError)) throw error;
    }
    if (isBumped) bumped.push({ ...place, beforeBump: { lockFile } });
  }
  return bumped;
}

const versionsOf = (lockFile: readonly LockedProvider[] = []): string =>
  lockFile
    .map(({ provider, version }) => `${provider.address} ${version.text}`)
    .sort()
    .join();

/** The constraint has moved, and no lock file shows where to. */
async function isHalfBumped({ files }: Root, lockFile: readonly LockedProvider[] | undefined): Promise<boolean> {
  return (await files.load()).requirements.some(({ provider, constraint }) => {
    const locked = lockedEntry(lockFile, provider);
    return constraint !== undefined && (!locked || satisfies(locked.version, constraint) === false);
  });
}
