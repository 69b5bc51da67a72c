// The files that decide which provider versions a root gets, whether it is a plain root or a Terragrunt unit.
import { join } from 'node:path';
import { unique } from '../support/collections';
import { exactVersionIn } from '../terraform/version';
import type { ConfigurationFiles, Requirement } from './configuration/model';
import type { Source } from './configuration/sources';
import type { LockedProvider, PinnedProvider } from './evidence';
import { DISK, type FileTree } from './file-tree';
import { pinsOf } from './pins';
import { lockedEntry } from './provider-versions';

export const UNIT_FILES = ['terragrunt.hcl', 'terragrunt.hcl.json'];

export interface RootFiles {
  /** Reads every file, and parses none. */
  sources(): Source[];
  requirements(): Promise<Requirement[]>;
  /** Parses the files only if they may hold a pin. */
  pins(lockFile: readonly LockedProvider[] | undefined): Promise<PinnedProvider[]>;
  /** The sources and versions of the remote modules that are called, as one text to compare. */
  remoteModules(): Promise<string>;
  /** Text that decides the constraints in a way that we cannot follow. */
  readonly unresolved: string;
}

export async function openRootFiles(
  root: string,
  files: ConfigurationFiles,
  tree: FileTree = DISK,
): Promise<RootFiles> {
  const unitFile = UNIT_FILES.map((name) => join(root, name)).find(tree.has);
  const unit = unitFile ? (await import('./terragrunt-files')).readUnit(unitFile, tree) : undefined;
  const modules = [files, ...(unit?.modules ?? [])];
  const requirementsOf = async (wanted: readonly ConfigurationFiles[]): Promise<Requirement[]> => [
    ...(await Promise.all(wanted.map((module) => module.load()))).flatMap(({ requirements }) => requirements),
    ...(unit?.requirements ?? []),
  ];
  return {
    sources: () => [...(unit?.sources ?? []), ...modules.flatMap((module) => module.sources())],
    requirements: () => requirementsOf(modules),
    async pins(lockFile) {
      const mayPin = modules.some((module) =>
        module.mayRequire((provider, constraint) => !lockedEntry(lockFile, provider) && !!exactVersionIn(constraint)),
      );
      return pinsOf(await requirementsOf(mayPin || unit?.requirements.length ? modules : []), lockFile);
    },
    async remoteModules() {
      const called = (await Promise.all(modules.map((module) => module.load()))).flatMap(({ modules }) => modules);
      return unique(called.flatMap(({ origin }) => origin ?? []))
        .sort()
        .join('\n');
    },
    unresolved: unit?.unresolved ?? '',
  };
}
