// Tells Terragrunt's units from its shared files, and generated stacks from others, without running it.
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { LOCK_FILE } from '../evidence/lock-file';
import { filesReadBy, locate, withoutComments } from '../evidence/terragrunt-files';
import { readRegularText } from '../support/text';
import { STACK_FILE } from './root';

const GENERATED_FOLDER = '.terragrunt-stack';
const MEMBER_PATH = /\b(?:unit|stack)\s+"[^"]*"\s*\{(?:[^{}]|\{[^{}]*\})*?\bpath\s*=\s*"([^"$]*)"/g;
const MEMBER_SOURCE =
  /\b(?:unit|stack)\s+"[^"]*"\s*\{(?:[^{}]|\{[^{}]*\})*?\bsource\s*=\s*"((?:\$\{[^{}]*\})?[^"$]*)"/g;
const PARENT_SEARCH = /^\$\{find_in_parent_folders\("([^"]*)"\)\}/;

/** A terragrunt.hcl above others is either a unit too, or the file that they include. */
export function isUnitAboveOthers(file: string, below: readonly string[]): boolean {
  const text = withoutComments(readRegularText(file));
  // Terragrunt refuses an include in a file that is itself included.
  if (/^\s*include\b[^=\n]*\{|"include"\s*:/m.test(text) || existsSync(join(dirname(file), LOCK_FILE))) return true;
  const isIncludedBy = (other: string): boolean => filesReadBy(other).some((source) => source.file === resolve(file));
  return /\b(source|remote_state|generate)\b/.test(text) && !below.some(isIncludedBy);
}

/** False if any of the stack's units is missing. */
export function isStackGenerated(folder: string): boolean {
  const text = withoutComments(readRegularText(join(folder, STACK_FILE)));
  const paths = [...text.matchAll(MEMBER_PATH)].map(([, path = '']) => path);
  const homes = [join(folder, GENERATED_FOLDER), ...(text.includes('no_dot_terragrunt_stack') ? [folder] : [])];
  return paths.length > 0
    ? paths.every((path) => homes.some((home) => existsSync(join(home, path))))
    : existsSync(join(folder, GENERATED_FOLDER));
}

/** The local directories that a stack copies its units and stacks from. Only the copies are ever applied. */
export function templatesOfStack(folder: string): string[] {
  const text = withoutComments(readRegularText(join(folder, STACK_FILE)));
  return [...text.matchAll(MEMBER_SOURCE)].flatMap(([, source = '']) => {
    const found = source.startsWith('$') ? locate(source.replace(PARENT_SEARCH, '$1'), folder, existsSync) : source;
    return found ? resolve(folder, found) : [];
  });
}
