import { join } from 'node:path';
import { DoctorError } from '../support/errors';
import { lineAt } from '../support/text';
import { parseProvider } from '../terraform/provider-address';
import { parseVersion } from '../terraform/version';
import type { LockedProvider } from './evidence';
import { DISK, type FileTree } from './file-tree';

export const LOCK_FILE = '.terraform.lock.hcl';

export function readLockFile(root: string, tree: FileTree = DISK): LockedProvider[] | undefined {
  const file = join(root, LOCK_FILE);
  return tree.has(file) ? parseLockFile(tree.readText(file), file) : undefined;
}

/** This does not use the HCL parser, which is slow to load. The file is machine-written, and is read on every run. */
export function parseLockFile(source: string, file: string): LockedProvider[] {
  const text = source.replace(/"[^"\n]*"|(?:#|\/\/).*|\/\*[\s\S]*?(?:\*\/|$)/g, (found) =>
    found[0] === '"' ? found : found.replace(/[^\n]/g, ' '),
  );
  const refuse = (offset: number, problem: string): never => {
    const next = 'Take the file from version control, or run `terraform providers lock`.';
    throw new DoctorError(`${file}:${lineAt(text, offset)}: ${problem}. ${next}`);
  };
  const conflict = text.search(/^<{7}/m);
  if (conflict >= 0) refuse(conflict, 'a merge conflict is unresolved');

  const locked: LockedProvider[] = [];
  const block = /\s*(\w+)\s+"([^"\n]*)"\s*\{([^{}]*)\}/y;
  let end = 0;
  for (let found = block.exec(text); found; found = block.exec(text)) {
    const [, kind, address = '', body = ''] = found;
    end = block.lastIndex;
    if (kind !== 'provider') continue;
    const bodyStart = end - 1 - body.length;
    const provider = parseProvider(address) ?? refuse(bodyStart, 'this is not a provider address');
    const stated = /\bversion\s*=\s*"([^"]*)"/.exec(body) ?? refuse(bodyStart, 'this provider has no version');
    const offset = bodyStart + stated.index;
    const version = parseVersion(stated[1] as string) ?? refuse(offset, 'this is not an exact version');
    if (locked.some((other) => other.provider === provider)) refuse(bodyStart, 'this provider is locked twice');
    const hashes = body.match(/(?<=")(?:h1|zh):[^"]+/g) ?? [];
    locked.push({ provider, version, hashes, location: { file, line: lineAt(text, offset) } });
  }
  const rest = text.slice(end).search(/\S/);
  if (rest >= 0) refuse(end + rest, 'this is not a complete provider block');
  return locked;
}
