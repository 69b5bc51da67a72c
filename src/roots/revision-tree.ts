// A repository's files as they were at a revision, without checking them out.
import { isAbsolute, join, relative, resolve, sep } from 'node:path';
import { basename, dirname } from 'node:path/posix';
import { DISK, type FileTree } from '../evidence/file-tree';
import { groupBy } from '../support/collections';
import { DoctorError } from '../support/errors';
import { decodeText } from '../support/text';
import type { Entry, Revision } from './revision';

const MOST_LINKS = 40;

/** The files appear under a directory that does not exist, so that today's can never be mistaken for them. */
export class RevisionTree implements FileTree {
  private readonly mount: string;
  private readonly entries: ReadonlyMap<string, Entry>;
  private readonly folders: ReadonlyMap<string, readonly Entry[]>;

  constructor(readonly revision: Revision) {
    this.mount = `${revision.top}@${revision.commit}`;
    const entries = revision.entries();
    this.entries = new Map(entries.map((entry) => [entry.path, entry]));
    this.folders = groupBy(entries, ({ path }) => dirname(path));
  }

  /** Where a path from the top of the repository appears. */
  pathOf = (path: string): string => join(this.mount, path);

  namesIn = (folder: string): string[] => {
    const path = this.follow(folder);
    if (isAbsolute(path)) return DISK.namesIn(path);
    return (this.folders.get(path) ?? []).flatMap(({ kind, path }) => (kind === 'folder' ? [] : basename(path))).sort();
  };

  has = (file: string): boolean => {
    const path = this.follow(file);
    return isAbsolute(path) ? DISK.has(path) : path === '.' || this.entries.has(path);
  };

  readText = (file: string): string => {
    const path = this.follow(file);
    if (isAbsolute(path)) return DISK.readText(path);
    const entry = this.entries.get(path);
    if (entry?.kind !== 'file') throw new DoctorError(`${path} was not a file at ${this.revision.name}.`);
    // The disk is much quicker than git.
    return this.revision.hasChanged(path)
      ? decodeText(this.revision.read(entry))
      : DISK.readText(join(this.revision.top, path));
  };

  identityOf = (folder: string): string => resolve(this.mount, this.follow(folder));

  /** Follows links. Gives a path from the top of the repository, or an absolute one for what git does not keep. */
  private follow(file: string, links = 0): string {
    const fromTop = relative(this.mount, file);
    const steps = fromTop.split(sep);
    if (steps[0] === '..' || isAbsolute(fromTop)) return resolve(file);
    for (let depth = 1; depth <= steps.length; depth++) {
      const path = steps.slice(0, depth).join('/');
      const entry = this.entries.get(path);
      if (entry?.kind === 'submodule') {
        if (this.revision.hasChanged(path)) throw new DoctorError(`the submodule ${path} has changed.`);
        return join(this.revision.top, fromTop);
      }
      if (entry?.kind === 'link') {
        if (links === MOST_LINKS) throw new DoctorError(`${path} is a link that leads back to itself.`);
        const target = this.revision.read(entry).toString();
        return this.follow(resolve(this.mount, dirname(path), target, ...steps.slice(depth)), links + 1);
      }
    }
    return steps.join('/') || '.';
  }
}
