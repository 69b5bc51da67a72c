import { lstatSync, readdirSync, realpathSync } from 'node:fs';
import { resolve } from 'node:path';
import { attempt, codeOf, orElse } from '../support/errors';
import { readRegularText } from '../support/text';

/** Where a root's files are read from: the disk, or an earlier revision. */
export interface FileTree {
  /**
   * The sorted names of the entries that are not directories. Empty if the folder is missing. Throws if it cannot be
   * read.
   */
  namesIn(folder: string): string[];
  /** True for a broken link too, so that reading it says what is wrong. */
  has(file: string): boolean;
  /** Throws for anything but a regular file. */
  readText(file: string): string;
  /** Gives the same text for every path to one directory, so that a cycle of calls or links can be detected. */
  identityOf(folder: string): string;
}

export const DISK: FileTree = {
  namesIn: (folder) =>
    ifPresent(folder, () => readdirSync(folder, { withFileTypes: true }))
      ?.flatMap((entry) => (entry.isDirectory() ? [] : entry.name))
      .sort() ?? [],
  has: (file) => ifPresent(file, () => lstatSync(file, { throwIfNoEntry: false })) !== undefined,
  readText: readRegularText,
  identityOf: (folder) => orElse(undefined, () => realpathSync.native(folder)) ?? resolve(folder),
};

function ifPresent<T>(path: string, read: () => T): T | undefined {
  return attempt(`read ${path}`, () => {
    try {
      return read();
    } catch (error) {
      if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined;
      throw error;
    }
  });
}
