import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { remember } from '../support/collections';

/** Paths as CI platforms want them: from the top of the repository, with symbolic links resolved. */
export class Repositories {
  private readonly tops = new Map<string, string | undefined>();
  private readonly realFolders = new Map<string, string>();

  /** The top of the git work tree around `folder`, if there is one. */
  topOf(folder: string): string | undefined {
    return remember(this.tops, this.real(folder), (real) => {
      if (existsSync(join(real, '.git'))) return real;
      return dirname(real) === real ? undefined : this.topOf(dirname(real));
    });
  }

  /** Outside a repository, the path is relative to the current directory. */
  folderPath(folder: string): string {
    return relative(this.topOf(folder) ?? this.real('.'), this.real(folder)).replaceAll(sep, '/') || '.';
  }

  filePath(file: string): string {
    const folder = this.folderPath(dirname(file));
    return folder === '.' ? basename(file) : `${folder}/${basename(file)}`;
  }

  private real(folder: string): string {
    return remember(this.realFolders, folder, () =>
      existsSync(folder) ? realpathSync.native(folder) : resolve(folder),
    );
  }
}
