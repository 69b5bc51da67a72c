import { basename } from 'node:path';
import { orElse } from '../../support/errors';
import { OPENTOFU_REGISTRY, TERRAFORM_REGISTRY } from '../../terraform/provider-address';
import type { FileTree } from '../file-tree';
import { readLockFile } from '../lock-file';
import { isSourceName, isTofuName } from './sources';

/** Goes by the program that the user named, then by the lock file's registry, and then by the root's own files. */
export function isUnderOpenTofu(root: string, binary: string | undefined, tree: FileTree): boolean {
  const program = basename(binary ?? '').match(/tofu|terraform/i)?.[0];
  if (program) return program.toLowerCase() === 'tofu';
  // A file that cannot be read is reported when the root is examined.
  const names = orElse([], () => tree.namesIn(root)).filter(isSourceName);
  const hosts = orElse([], () => readLockFile(root, tree) ?? []).map(({ provider }) => provider.host);
  if (hosts.includes(OPENTOFU_REGISTRY) || names.every(isTofuName)) return true;
  return !hosts.includes(TERRAFORM_REGISTRY) && names.some(isTofuName);
}
