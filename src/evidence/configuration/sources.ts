// The configuration files of one directory, chosen and ordered as Terraform and OpenTofu do.
import { readdirSync, realpathSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { causeOf, orElse } from '../../support/errors';
import { readText } from '../../support/text';

export interface Source {
  readonly file: string;
  readonly isJson: boolean;
  readonly isOverride: boolean;
  /** With plain line feeds. Empty if it could not be read. */
  readonly text: string;
  /** Why it could not be read. */
  readonly failure?: string;
}

const EXTENSION = /\.(tf|tofu)(\.json)?$/;
const OVERRIDE = /(^|_)override\.(tf|tofu)(\.json)?$/;

export function namesIn(folder: string): string[] {
  return orElse([], () => readdirSync(folder, { withFileTypes: true }))
    .flatMap((entry) => (entry.isDirectory() ? [] : entry.name))
    .sort();
}

/** Override files come last. `a.tofu` hides `a.tf`. */
export function sourceNames(folder: string): string[] {
  const names = namesIn(folder).filter((name) => EXTENSION.test(name) && !name.startsWith('.'));
  const shown = names.filter((name) => {
    const twin = name.replace(EXTENSION, '.tofu$2');
    return twin === name || !names.includes(twin);
  });
  return [...shown.filter((name) => !OVERRIDE.test(name)), ...shown.filter((name) => OVERRIDE.test(name))];
}

export function readSource(folder: string, name: string): Source {
  const source = { file: join(folder, name), isJson: name.endsWith('.json'), isOverride: OVERRIDE.test(name) };
  try {
    return { ...source, text: readPlainFile(source.file).replaceAll('\r\n', '\n') };
  } catch (error) {
    return { ...source, text: '', failure: causeOf(error).replace(`cannot read ${source.file}: `, '') };
  }
}

/** A pipe or a device could be read for ever. */
export function readPlainFile(file: string): string {
  if (!statSync(file).isFile()) throw new Error('it is not a regular file');
  return readText(file);
}

export const isLocalSource = (source: string): boolean => /^\.\.?[/\\]/.test(source);

export const folderOf = (caller: string, source: string): string => join(caller, source.replaceAll('\\', '/'));

/** The same for every path to one directory, so that a cycle of calls or links is seen. */
export function identityOf(folder: string): string {
  return orElse(undefined, () => realpathSync.native(folder)) ?? resolve(folder);
}
