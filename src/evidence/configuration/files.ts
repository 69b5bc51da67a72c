import { resolve } from 'node:path';
import { remember, unique } from '../../support/collections';
import type { Configuration, ConfigurationFiles } from './model';
import { localSourcesIn, mayHoldBackend, mayRequire } from './prefilters';
import { folderOf, identityOf, readSource, type Source, sourceNames } from './sources';

export const NO_CONFIGURATION: ConfigurationFiles = {
  exist: false,
  mayMention: () => false,
  mayRequire: () => false,
  mayHaveBackend: () => false,
  calledFolders: () => [],
  load: async () => ({ resources: [], requirements: [], modules: [], vacated: [], moves: [], problems: [] }),
  backend: async () => undefined,
};

/** Reads nothing until it is asked. */
export function openConfiguration(root: string): ConfigurationFiles {
  const names = new Map<string, string[]>();
  const namesIn = (folder: string): string[] => remember(names, folder, sourceNames);
  const sourcesIn = keptWeakly((folder: string) => namesIn(folder).map((name) => readSource(folder, name)));
  const calledFrom = (folder: string): string[] =>
    sourcesIn(folder).flatMap((source) => localSourcesIn(source).map((path) => folderOf(folder, path)));

  let folders: string[] | undefined;
  const someSource = (test: (source: Source) => boolean): boolean => {
    folders ??= reachable(root, calledFrom);
    return folders.some((folder) => sourcesIn(folder).some(test));
  };
  const load = keptWeakly(async (): Promise<Configuration> => (await import('./load')).load(root, sourcesIn));
  const mayHaveBackend = (): boolean => sourcesIn(root).some(mayHoldBackend);

  return {
    get exist() {
      return namesIn(root).length > 0;
    },
    mayMention: (wanted) =>
      someSource(
        ({ text, failure }) => !!failure || (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)),
      ),
    mayRequire: (test) => someSource((source) => mayRequire(source, test)),
    mayHaveBackend,
    calledFolders: () =>
      unique(calledFrom(root).map((folder) => resolve(folder))).filter((folder) => folder !== resolve(root)),
    load: () => load(root),
    backend: async () => (mayHaveBackend() ? (await import('./backend')).backendOf(root, sourcesIn(root)) : undefined),
  };
}

function reachable(root: string, calledFrom: (folder: string) => string[]): string[] {
  if (calledFrom(root).length === 0) return [root];
  const found = new Map([[identityOf(root), root]]);
  for (const folder of found.values()) {
    for (const called of calledFrom(folder)) remember(found, identityOf(called), () => called);
  }
  return [...found.values()];
}

/** A fleet's roots are all open at once, and need not all stay in memory. */
function keptWeakly<T extends object>(make: (folder: string) => T): (folder: string) => T {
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
