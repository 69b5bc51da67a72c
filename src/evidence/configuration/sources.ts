// The configuration files of one directory, chosen and ordered as Terraform and OpenTofu do.
import { join } from 'node:path';
import { causeOf, orElse } from '../../support/errors';
import { DISK, type FileTree } from '../file-tree';

export interface Source {
  readonly file: string;
  readonly isJson: boolean;
  readonly isOverride: boolean;
  /** The text with LF line ends. It is empty if the file could not be read. */
  readonly text: string;
  /** Why it could not be read. */
  readonly failure?: string;
}

const EXTENSION = /\.(tf|tofu)(\.json)?$/;
const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;

export const namesIn = (folder: string): string[] => orElse([], () => DISK.namesIn(folder));

export const isSourceName = (name: string): boolean => EXTENSION.test(name) && !name.startsWith('.');

export const isTofuName = (name: string): boolean => /\.tofu(\.json)?$/.test(name);

/** Override files come last. Only OpenTofu reads `a.tofu`, and it then ignores `a.tf`. */
export function chooseSources(all: readonly string[], isOpenTofu: () => boolean): string[] {
  const names = all.filter(isSourceName);
  const shown =
    names.some(isTofuName) && isOpenTofu()
      ? names.filter((name) => isTofuName(name) || !names.includes(name.replace(EXTENSION, '.tofu$2')))
      : names.filter((name) => !isTofuName(name));
  return [...shown.filter((name) => !OVERRIDE.test(name)), ...shown.filter((name) => OVERRIDE.test(name))];
}

export function readSource(folder: string, name: string, tree: FileTree = DISK): Source {
  const file = join(folder, name);
  try {
    const text = tree.readText(file).replaceAll('\r\n', '\n');
    return { file, isJson: name.endsWith('.json'), isOverride: OVERRIDE.test(name), text };
  } catch (error) {
    return unreadableSource(file, error);
  }
}

/** Stands for a file, or a whole directory, that could not be read. */
export const unreadableSource = (file: string, error: unknown): Source => ({
  file,
  isJson: file.endsWith('.json'),
  isOverride: OVERRIDE.test(file),
  text: '',
  failure: causeOf(error).replace(`cannot read ${file}: `, ''),
});

export const isLocalSource = (source: string): boolean => /^\.\.?[/\\]/.test(source);

export const folderOf = (caller: string, source: string): string => join(caller, source.replaceAll('\\', '/'));
