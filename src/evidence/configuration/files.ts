import { resolve } from 'node:path';
import { remember, unique } from '../../support/collections';
import { orElse } from '../../support/errors';
import { DISK, type FileTree } from '../file-tree';
import type { Configuration, ConfigurationFiles } from './model';
import { isUnderOpenTofu } from './open-tofu';
import { localSourcesIn, mayHoldBackend, mayRequire } from './prefilters';
import { chooseSources, folderOf, readSource, type Source, unreadableSource } from './sources';

export const NO_CONFIGURATION: ConfigurationFiles = {
  exist: false,
  mayMention: () => false,
  mayRequire: () => false,
  mayHaveBackend: () => false,
  calledFolders: () => [],
  sources: () => [],
  load: async () => ({ resources: [], requirements: [], modules: [], vacated: [], moves: [], problems: [] }),
  backend: async () => undefined,
};

export interface ConfigurationOptions {
  /** The program that the user named. */
  readonly binary?: string;
  readonly tree?: FileTree;
}

/** Reads the files lazily. */
export function openConfiguration(
  root: string,
  { binary, tree = DISK }: ConfigurationOptions = {},
): ConfigurationFiles {
  const names = new Map<string, string[]>();
  const namesIn = (folder: string): string[] =>
    remember(names, folder, () => chooseSources(tree.namesIn(folder), () => isUnderOpenTofu(root, binary, tree)));
  const sourcesIn = weaklyCached((folder: string): Source[] => {
    try {
      return namesIn(folder).map((name) => readSource(folder, name, tree));
    } catch (error) {
      return [unreadableSource(folder, error)];
    }
  });
  const calledFrom = (folder: string): string[] =>
    sourcesIn(folder).flatMap((source) => localSourcesIn(source).map((path) => folderOf(folder, path)));

  let folders: string[] | undefined;
  const sources = (): Source[] => {
    folders ??= reachable(root, calledFrom, tree);
    return folders.flatMap(sourcesIn);
  };
  const load = weaklyCached(async (): Promise<Configuration> => (await import('./load')).load(root, sourcesIn, tree));
  const mayHaveBackend = (): boolean => sourcesIn(root).some(mayHoldBackend);

  return {
    get exist() {
      // An unreadable directory may hold configuration. Loading it then reports the error.
      return orElse(true, () => namesIn(root).length > 0);
    },
    mayMention: (wanted) =>
      sources().some(
        ({ text, failure }) => !!failure || (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)),
      ),
    mayRequire: (test) => sources().some((source) => mayRequire(source, test)),
    mayHaveBackend,
    calledFolders: () =>
      unique(calledFrom(root).map((folder) => resolve(folder))).filter((folder) => folder !== resolve(root)),
    sources,
    load: () => load(root),
    backend: async () => (mayHaveBackend() ? (await import('./backend')).backendOf(root, sourcesIn(root)) : undefined),
  };
}

function reachable(root: string, calledFrom: (folder: string) => string[], { identityOf }: FileTree): string[] {
  if (calledFrom(root).length === 0) return [root];
  const found = new Map([[identityOf(root), root]]);
  for (const folder of found.values()) {
    for (const called of calledFrom(folder)) remember(found, identityOf(called), () => called);
  }
  return [...found.values()];
}

/** Caches with weak references, because all the roots of a run are open at once and would not fit in memory. */
function weaklyCached<T extends object>(make: (folder: string) => T): (folder: string) => T {
  const kept = new Map<string, WeakRef<T>>();
  return (folder) => {
    let value = kept.get(folder)?.deref();
    if (!value) {
      value = make(folder);
      kept.set(folder, new WeakRef(value));
    }
    return value;
  };
}
