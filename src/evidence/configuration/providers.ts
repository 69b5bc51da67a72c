import { BUILT_IN, type Provider, parseProvider } from '../../terraform/provider-address';
import { valueOfAttribute } from './evaluate';
import { type ConfiguredModule, configAt, type Requirement } from './model';
import { attributeOf, attributesOf, blocksOf, type ModuleFile } from './module-files';
import { type Block, bareText } from './syntax';

export interface ModuleProviders {
  readonly requirements: readonly Requirement[];
  readonly providerBlocks: ConfiguredModule['providerBlocks'];
  providerOf(resource: Block): Provider | undefined;
}

export function providersOf(files: readonly ModuleFile[]): ModuleProviders {
  const entries = attributesOf(
    blocksOf(files, 'terraform', 0).flatMap((block) => block.blocks('required_providers', 0)),
  );
  const required = new Map<string, Requirement | undefined>();
  for (const [name, entry] of entries) {
    const value = valueOfAttribute(entry, { root: '.' });
    const source = configAt(value, 'source');
    const constraint = typeof value === 'string' ? value : configAt(value, 'version');
    const provider = source === undefined ? implied(name) : parseProvider(typeof source === 'string' ? source : '');
    const { location } = entry;
    required.set(
      name,
      provider && { provider, constraint: typeof constraint === 'string' ? constraint : undefined, location },
    );
  }
  const named = (name = ''): Provider | undefined =>
    required.has(name) ? required.get(name)?.provider : implied(name);

  // Override files come last, so their version replaces that of the block with the same name and alias.
  const versioned = new Map(
    blocksOf(files, 'provider', 1)
      .filter((block) => attributeOf(block, 'version'))
      .map((block) => [`${block.labels[0]} ${bareText(attributeOf(block, 'alias'))}`, block]),
  );
  const inProviderBlocks = [...versioned.values()].flatMap((block) => {
    const [provider, version] = [named(block.labels[0]), attributeOf(block, 'version')];
    const constraint = version && valueOfAttribute(version, { root: '.' });
    return provider && version && typeof constraint === 'string'
      ? { provider, constraint, location: version.location }
      : [];
  });

  return {
    requirements: [...required.values(), ...inProviderBlocks].filter((requirement) => requirement !== undefined),
    providerBlocks: blocksOf(files, 'provider', 1).flatMap((block) => {
      const provider = named(block.labels[0]);
      return provider ? { provider, alias: bareText(attributeOf(block, 'alias')) } : [];
    }),
    providerOf(resource) {
      const chosen = bareText(attributeOf(resource, 'provider'));
      return named(chosen ? /[\w-]+/.exec(chosen)?.[0] : resource.labels[0]?.split('_')[0]);
    },
  };
}

const implied = (name: string): Provider | undefined => parseProvider(name === 'terraform' ? BUILT_IN : name);
