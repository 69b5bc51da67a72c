// A private directory that shows the user's files through links. Whatever is written to it stays in it.
import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { orElse } from '../../support/errors';
import { privateFolder } from '../../support/private-folder';

/** Version managers look for these in every directory above the root, to choose which Terraform runs. */
const VERSION_FILES = ['.terraform-version', '.opentofu-version', '.tool-versions'];

export class Overlay {
  private readonly scratch = privateFolder();
  private readonly shown = new Set<string>();
  readonly base = realpathSync.native(this.scratch.path);
  readonly remove = this.scratch.remove;

  /** The user's directories keep their full paths under `base`, so relative paths between them still work. */
  placeOf(original: string): string {
    return join(this.base, 'tree', original.replace(/^(\w):/, '$1'));
  }

  holds(path: string): boolean {
    return path.startsWith(this.base + sep);
  }

  /** Shows a directory and `levelsUp` directories above it, and returns its place. The first showing of each holds. */
  show(original: string, levelsUp: number, isHidden?: (name: string) => boolean): string {
    const place = this.placeOf(original);
    this.own(place);
    if (levelsUp < 0) {
      for (const name of VERSION_FILES) link(join(original, name), join(place, name));
    } else if (!this.shown.has(original)) {
      this.shown.add(original);
      linkEntries(original, place, isHidden);
    }
    if (dirname(original) !== original) this.show(dirname(original), levelsUp - 1);
    return place;
  }

  /** Makes the folder a real directory, so that a file in it can be replaced without touching the user's. */
  own(folder: string): void {
    if (folder === this.base) return;
    if (!this.holds(folder)) throw new Error('a path leads out of the private copy');
    this.own(dirname(folder));
    const entry = lstatSync(folder, { throwIfNoEntry: false });
    if (entry?.isDirectory()) return;
    const original = entry && realpathSync.native(folder);
    if (entry) unlinkSync(folder);
    mkdirSync(folder);
    if (original) linkEntries(original, folder);
  }

  write(file: string, content: string | Buffer): void {
    this.own(dirname(file));
    rmSync(file, { force: true });
    writeFileSync(file, content, { flag: 'wx', mode: 0o600 });
  }
}

export function linkEntries(original: string, place: string, isHidden?: (name: string) => boolean): void {
  for (const name of orElse([], () => readdirSync(original))) {
    if (!isHidden?.(name)) link(join(original, name), join(place, name));
  }
}

/** On Windows, only a link to a directory needs no privilege. */
function link(original: string, place: string): void {
  if (!existsSync(original) || lstatSync(place, { throwIfNoEntry: false })) return;
  if (process.platform === 'win32' && statSync(original).isFile()) copyFileSync(original, place);
  else symlinkSync(original, place, 'junction');
}
