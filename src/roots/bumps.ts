// Which roots resolve to other provider versions than they did at a git revision.
import { dirname, join, posix, relative, sep } from 'node:path';
import { openConfiguration } from '../evidence/configuration/files';
import type { Requirement } from '../evidence/configuration/model';
import type { Source } from '../evidence/configuration/sources';
import type { LockedProvider } from '../evidence/evidence';
import { DISK } from '../evidence/file-tree';
import { LOCK_FILE, readLockFile } from '../evidence/lock-file';
import { pinsOf } from '../evidence/pins';
import { lockedEntry } from '../evidence/provider-versions';
import { openRootFiles } from '../evidence/root-files';
import { remember, unique } from '../support/collections';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { isSameProvider, type Provider } from '../terraform/provider-address';
import { satisfies } from '../terraform/version';
import type { Repositories } from './repository';
import { Revision } from './revision';
import { RevisionTree } from './revision-tree';
import { type BeforeBump, type Root, STACK_FILE } from './root';

const UNKNOWN_BASE: BeforeBump = { lockFile: undefined, moved: 'unknown' };

export async function bumpedRoots(
  roots: readonly Root[],
  {
    since,
    binary,
    searched,
  }: { readonly since: string; readonly binary?: string; readonly searched: readonly string[] },
  repositories: Repositories,
  env: Environment,
): Promise<Root[]> {
  const trees = new Map<string, RevisionTree>();
  const bumped: Root[] = [];
  const named = new Set(searched.map((folder) => repositories.topOf(folder)));
  // The revision is one of the repository that was searched. A submodule has a history of its own.
  const namedAround = (top: string | undefined): string | undefined =>
    !top || named.has(top) ? top : dirname(top) === top ? undefined : namedAround(repositories.topOf(dirname(top)));
  for (const root of roots) {
    const ownTop = repositories.topOf(root.folder);
    if (!ownTop) throw new DoctorError(`--changed-since needs a git repository, and ${root.folder} is in none.`);
    const top = namedAround(ownTop) ?? ownTop;
    const path = posix.join(relative(top, ownTop).replaceAll(sep, '/'), repositories.folderPath(root.folder));
    const tree = remember(trees, top, () => new RevisionTree(new Revision(top, since, env)));
    // A root that cannot be read on either side may have been bumped.
    const beforeBump = await compare(root, path, tree, binary).catch(() => UNKNOWN_BASE);
    if (beforeBump) bumped.push({ ...root, beforeBump });
  }
  return bumped;
}

/** Undefined if the root resolves to the same versions on both sides. */
async function compare(
  { folder, files }: Root,
  path: string,
  tree: RevisionTree,
  binary: string | undefined,
): Promise<BeforeBump | undefined> {
  const oldFolder = tree.pathOf(path);
  if (!tree.has(oldFolder) || DISK.has(join(folder, STACK_FILE))) return UNKNOWN_BASE;
  const oldFiles = openConfiguration(oldFolder, { binary, tree });
  const [before, now] = [await openRootFiles(oldFolder, oldFiles, tree), await openRootFiles(folder, files)];
  const [oldSources, newSources] = [before.sources(), now.sources()];
  if ([...oldSources, ...newSources].some(({ failure }) => failure)) return UNKNOWN_BASE;

  const oldLock = readLockFile(oldFolder, tree);
  const lockOnDisk = readLockFile(folder);
  // A lock file that git ignores is made by `init`, and is no change of this branch.
  const newLock = !oldLock && lockOnDisk && tree.revision.ignores(`${path}/${LOCK_FILE}`) ? undefined : lockOnDisk;
  const isLockSame = versionsOf(oldLock) === versionsOf(newLock);
  const isTextSame = textOf(oldSources) === textOf(newSources);
  if (isLockSame && isTextSame) return undefined;

  const oldSide = { lockFile: oldLock, requirements: await before.requirements() };
  const newSide = { lockFile: newLock, requirements: await now.requirements() };
  const named = [oldSide, newSide].flatMap(({ lockFile = [], requirements }) => [...lockFile, ...requirements]);
  const moved = unique(named.map(({ provider }) => provider)).filter(
    (provider) => resolution(provider, oldSide) !== resolution(provider, newSide),
  );
  // Without a lock file, the constraints of a remote module help to choose the versions, and we cannot see them.
  const isUnresolved =
    before.unresolved !== now.unresolved ||
    (!newLock && (await before.remoteModules()) !== (await now.remoteModules()));
  // A file with a syntax error may hide a constraint.
  const isBroken = !isTextSame && (await files.load()).problems.length > 0;
  if (isLockSame && moved.length === 0 && !isUnresolved && !isBroken) return undefined;
  return {
    lockFile: oldLock,
    pins: pinsOf(oldSide.requirements, oldLock),
    files: oldFiles,
    moved: isUnresolved ? 'unknown' : moved,
    outgrown: moved.filter((provider) => isOutgrown(provider, newSide)),
  };
}

interface Side {
  readonly lockFile: readonly LockedProvider[] | undefined;
  readonly requirements: readonly Requirement[];
}

/** The version that `init` would choose, or else the constraints that it would choose by. */
function resolution(provider: Provider, side: Side): string {
  const { lockFile, requirements } = side;
  const known =
    lockedEntry(lockFile, provider) ??
    pinsOf(requirements, lockFile).find((pin) => isSameProvider(pin.provider, provider));
  return known && !isOutgrown(provider, side) ? known.version.text : `(${constraintsOn(provider, requirements)})`;
}

export function isOutgrown(provider: Provider, { lockFile, requirements }: Side): boolean {
  const locked = lockedEntry(lockFile, provider);
  return locked !== undefined && satisfies(locked.version, constraintsOn(provider, requirements)) === false;
}

function constraintsOn(provider: Provider, requirements: readonly Requirement[]): string {
  const parts = requirements
    .filter((requirement) => isSameProvider(requirement.provider, provider))
    .flatMap(({ constraint }) => (constraint ? constraint.replace(/\s/g, '').split(',') : []));
  return unique(parts).sort().join();
}

const textOf = (sources: readonly Source[]): string => sources.map(({ text }) => text).join('\0');

const versionsOf = (lockFile: readonly LockedProvider[] = []): string =>
  lockFile
    .map(({ provider, version }) => `${provider.address} ${version.text}`)
    .sort()
    .join();
