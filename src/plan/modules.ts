// A root's installed modules, and what they need of providers.
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { loadGrammar } from '../evidence/configuration/grammar';
import { blocksOf, type ModuleFile, namedBlocks, parseFiles } from '../evidence/configuration/module-files';
import { providersOf } from '../evidence/configuration/providers';
import { isLocalSource, namesIn, readSource, type Source } from '../evidence/configuration/sources';
import type { Location } from '../evidence/location';
import type { State } from '../state/model';
import { unique } from '../support/collections';
import { bareUrl } from '../support/credentials';
import { type Json, listAt, parseJson, stringAt } from '../support/json';
import { readText } from '../support/text';
import { BUILT_IN, type Provider } from '../terraform/provider-address';

export interface InstalledModule {
  /** `module.a.module.b`, or empty for the root. */
  readonly address: string;
  readonly folder: string;
  readonly files: readonly ModuleFile[];
  /** Set if it was downloaded, or is part of a module that was: that one's name and version, and the user's call of it. */
  readonly foreign?: { readonly name: string; readonly call: Location };
}

export const manifestIn = (dataFolder: string): string => join(dataFolder, 'modules', 'modules.json');

export const readManifest = (dataFolder: string): Json[] =>
  existsSync(manifestIn(dataFolder)) ? listAt(parseJson(readText(manifestIn(dataFolder))), 'Modules') : [];

/** Every file that Terraform or OpenTofu would read, even a `.tf` file that OpenTofu hides behind a `.tofu` one. */
export const sourcesIn = (folder: string): Source[] =>
  namesIn(folder)
    .filter((name) => /^[^.].*\.(tf|tofu)(\.json)?$/.test(name))
    .map((name) => readSource(folder, name))
    .sort((a, b) => Number(a.isOverride) - Number(b.isOverride));

/** The root comes first. The manifest may list modules that are no longer called, so the calls are followed. */
export async function installedModules(
  root: string,
  dataFolder: string,
  foreignRoot?: InstalledModule['foreign'],
): Promise<InstalledModule[]> {
  await loadGrammar();
  const manifest = new Map(readManifest(dataFolder).map((entry) => [stringAt(entry, 'Key'), entry]));
  const modules: InstalledModule[] = [
    { address: '', folder: root, files: await parseFiles(sourcesIn(root)), foreign: foreignRoot },
  ];
  for (const caller of modules) {
    for (const [name, block] of namedBlocks(caller.files, 'module', 1)) {
      const address = `${caller.address && `${caller.address}.`}module.${name}`;
      const entry = manifest.get(address.replace(/module\.([^.]+)/g, '$1'));
      if (!entry) continue;
      const folder = resolve(root, stringAt(entry, 'Dir') ?? '');
      const source = stringAt(entry, 'Source') ?? '';
      const call = { name: moduleName(source, stringAt(entry, 'Version')), call: block.location };
      const foreign = caller.foreign ?? (isLocalSource(source) ? undefined : call);
      modules.push({ address, folder, files: await parseFiles(sourcesIn(folder)), foreign });
    }
  }
  return modules;
}

/** Without the credentials that a source may hold. */
export function moduleName(source: string, version = /[?&](?:ref|version)=([\w./-]+)/.exec(source)?.[1]): string {
  const name = bareUrl(source.replace(/^\w+::|^tfr:\/+|^registry\.(terraform\.io|opentofu\.org)\/|\?.*/g, ''));
  return version ? `${name} ${version}` : name;
}

/** Every provider that Terraform will start. */
export function providersNeeded(modules: readonly InstalledModule[], state: State): Provider[] {
  const configured = modules.flatMap(({ files }) => {
    const { requirements, providerBlocks, providerOf } = providersOf(files);
    const blocks = [
      ...['resource', 'data', 'ephemeral'].flatMap((type) => blocksOf(files, type, 2)),
      ...blocksOf(files, 'check', 1).flatMap((check) => check.blocks('data', 2)),
    ];
    return [...[...requirements, ...providerBlocks].map(({ provider }) => provider), ...blocks.map(providerOf)];
  });
  const all = unique([...configured, ...state.kinds.map(({ provider }) => provider)]);
  return all.filter((provider): provider is Provider => provider !== undefined && provider.address !== BUILT_IN);
}

/** Holds the name of every type in use, among other words. Terraform is much faster with only those types' schemas. */
export function wordsUsed(modules: readonly InstalledModule[], state: State): Set<string> {
  const words = new Set(state.kinds.map(({ type }) => type));
  for (const { source } of modules.flatMap(({ files }) => files)) {
    for (const word of source.text.match(/[\w-]+/g) ?? []) words.add(word);
  }
  return words;
}
