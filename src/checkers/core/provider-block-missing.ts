// A resource that has left the configuration is destroyed with the provider configuration that its state names.
import type { Configuration, ConfigurationFiles } from '../../evidence/configuration/model';
import type { ResourceKind } from '../../state/model';
import { formatProviderConfig, type ProviderConfig } from '../../terraform/provider-address';
import { configuredAddress, unkeyedModule } from '../../terraform/traversal';
import { coreRule } from './core-rule';

/** The provider block that a resource needs. The root's default configuration needs none. */
const blockNeededBy = ({ mode, config, instanceCount }: ResourceKind): ProviderConfig | undefined =>
  mode === 'managed' && instanceCount > 0 && (config?.alias || config?.module) ? config : undefined;

/**
 * A quick text search that avoids loading the parser. It does not cover provider blocks inside modules, which are rare.
 */
function seemsDeclared({ module, alias = '' }: ProviderConfig, files: ConfigurationFiles): boolean {
  return !module && files.mayMention(new RegExp(`^(?![ \\t]*(#|//)).*\\balias"?\\s*[=:]\\s*"${alias}"`, 'm'));
}

const isWithin = (address: string, outer: string): boolean =>
  outer === '' || address === outer || address.startsWith(`${outer}.`);

export const providerBlockMissing = coreRule({
  id: 'core/provider-block-missing',
  title: 'A removed resource needs a provider block that was removed too',
  effect: 'error',
  message: 'To destroy the resource, Terraform needs the provider configuration that created it. Every plan fails.',
  advice: 'Put the provider block back, apply to destroy the resource, and remove the block after that.',
  signatures: [['Provider configuration not present', 'its original provider configuration at']],
  evidence: { basis: 'reproduced', note: 'Terraform 1.15.5 and OpenTofu 1.11.5 refuse to plan.', links: [] },
  needsConfiguration({ kinds }, _evidence, files) {
    const needed = new Set(kinds.map(blockNeededBy));
    const distinct = new Map([...needed].flatMap((config) => (config ? [[formatProviderConfig(config), config]] : [])));
    return [...distinct.values()].some((config) => !seemsDeclared(config, files));
  },
  create({ evidence: { configuration }, report }) {
    if (!configuration) return {};
    const declared = new Set(configuration.resources.map(({ address }) => address));
    // A module that was not read may hold the resource or the block, and a `moved` block may give it another address.
    const unseen = [...configuration.modules.flatMap((m) => (m.isRead ? [] : m.address)), ...configuration.vacated];
    return {
      concerns: (kind) => blockNeededBy(kind) !== undefined,
      resource(subject) {
        const { config, instances } = subject;
        if (!config || instances.length === 0 || unkeyedModule(subject.module) === undefined) return;
        const address = configuredAddress(subject);
        if (
          declared.has(address) ||
          unseen.some((outer) => isWithin(address, outer)) ||
          hasBlock(configuration, config)
        )
          return;
        // A wrapper such as Terragrunt may generate the block.
        report({ subject, path: ['provider'], certainty: 'likely', detail: formatProviderConfig(config) });
      },
    };
  },
});

/**
 * Compares only the provider's type, since another rule reports a changed source. A module can inherit a default block.
 */
function hasBlock({ modules }: Configuration, { provider, module, alias }: ProviderConfig): boolean {
  const owner = modules.find(({ address }) => address === module);
  if (!owner) return false;
  if (!alias || !owner.isRead) return true;
  return owner.providerBlocks.some((block) => block.alias === alias && block.provider.type === provider.type);
}
