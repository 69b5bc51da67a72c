// Three ways in which the state's providers and the lock file's can disagree. At most one fires for a provider.
import type { Rule, RuleContext } from '../../rules/rule';
import type { Resource } from '../../state/model';
import { remember } from '../../support/collections';
import { BUILT_IN, isSameProvider, OPENTOFU_REGISTRY, type Provider } from '../../terraform/provider-address';
import { coreRule } from './core-rule';
import { replaceProviderCommand, repoint } from './provider-candidates';

/** Providers that are known to have moved, from the old source to the new ones. Other pairs cannot be told apart. */
const MOVES: Record<string, string[]> = {
  'hashicorp/github': ['integrations/github'],
  'gavinbunney/kubectl': ['alekc/kubectl'],
  'mrparkers/keycloak': ['keycloak/keycloak'],
  'databrickslabs/databricks': ['databricks/databricks'],
  'chanzuckerberg/snowflake': ['snowflake-labs/snowflake', 'snowflakedb/snowflake'],
  'snowflake-labs/snowflake': ['snowflakedb/snowflake'],
  'provider/aiven': ['aiven/aiven'],
  'teleport/teleport': ['gravitational/teleport'],
};

type Mismatch = { kind: 'moved' | 'foreign'; to: Provider } | { kind: 'unlocked' };

function mismatchOf(provider: Provider, { evidence }: RuleContext): Mismatch | undefined {
  if (!evidence.lockFile || provider.namespace === '-' || provider.address === BUILT_IN) return undefined;
  const namesakes = evidence.lockFile.map((locked) => locked.provider).filter(({ type }) => type === provider.type);
  const successor = namesakes.find(({ source }) => MOVES[provider.source]?.includes(source));
  if (successor) return { kind: 'moved', to: successor };
  if (namesakes.includes(provider)) return undefined;
  return namesakes.length === 1 ? { kind: 'foreign', to: namesakes[0] as Provider } : { kind: 'unlocked' };
}

const onMismatch =
  (kind: Mismatch['kind'], found: (resource: Resource, to: Provider, context: RuleContext) => void): Rule['create'] =>
  (context) => {
    const mismatches = new Map<Provider, Mismatch | undefined>();
    const mismatchAt = (provider: Provider | undefined): Mismatch | undefined =>
      provider && remember(mismatches, provider, () => mismatchOf(provider, context));
    return {
      concerns: ({ provider }) => mismatchAt(provider)?.kind === kind,
      resource(resource) {
        const mismatch = mismatchAt(resource.provider) as Mismatch;
        found(resource, 'to' in mismatch ? mismatch.to : (resource.provider as Provider), context);
      },
    };
  };

const READ_BY_OPENTOFU = {
  message: 'OpenTofu plans with it, but `tofu show` fails until the state has the new host.',
  advice: 'Apply once with OpenTofu, even with no changes, or replace the address.',
};

function offerReplacement(subject: Resource, to: Provider, { evidence, report }: RuleContext): void {
  const from = subject.provider as Provider;
  const isNowOpenTofu = isSameProvider(from, to) && to.host === OPENTOFU_REGISTRY;
  // With both locked, the old provider may be in use on purpose.
  const isHarmless = isNowOpenTofu || evidence.lockFile?.some((locked) => locked.provider === from);
  report({
    subject,
    path: ['provider'],
    certainty: isHarmless ? 'possible' : 'likely',
    ...(isNowOpenTofu && READ_BY_OPENTOFU),
    detail: `${from.address}, locked as ${to.address}`,
    snippet: replaceProviderCommand(to.host, from.address, to.address),
    patch: subject.config && {
      safety: 'unsafe',
      when: 'after',
      summary: `replace the address with ${to.address}`,
      risk: 'Branches that still require the old address will fail, and a fork may not read what the original wrote.',
      edits: [repoint(subject, to)],
    },
  });
}

export const movedProvider = coreRule({
  id: 'core/moved-provider',
  title: 'The state still names a provider by its old address',
  effect: 'error',
  message: 'The lock file has the new address. Until the state does too, init also needs the old provider.',
  advice: 'If the configuration now requires the new address, replace the old one in the state.',
  signatures: [['failed to create kubernetes rest client', 'gavinbunney/kubectl', 'alekc/kubectl']],
  evidence: {
    basis: 'reported',
    note: "The moves come from the providers' own issues and migration guides.",
    links: [
      'https://github.com/alekc/terraform-provider-kubectl/issues/183',
      'https://github.com/keycloak/terraform-provider-keycloak/issues/1029',
    ],
  },
  create: onMismatch('moved', offerReplacement),
});

export const foreignProviderAddress = coreRule({
  id: 'core/foreign-provider-address',
  title: 'The state names a provider under another host or namespace than the lock file',
  effect: 'error',
  message: 'The next init looks for the provider at the stored address, and fails or takes its newest release.',
  advice: 'If both addresses mean the same provider, replace the stored one.',
  signatures: [
    ['Invalid provider registry host'],
    ['Failed to load plugin schemas', 'unavailable provider "registry.terraform.io/', 'tofu'],
  ],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 and OpenTofu 1.11.5 fail at init when the stored host no longer serves the provider.',
    links: [
      'https://github.com/aiven/terraform-provider-aiven/issues/408',
      'https://github.com/opentofu/opentofu/issues/1139',
    ],
  },
  create: onMismatch('foreign', offerReplacement),
});

export const providerNotLocked = coreRule({
  id: 'core/provider-not-locked',
  title: 'The lock file lacks a provider that the state uses',
  effect: 'error',
  message: 'The next init installs its newest release, which may be a new major version.',
  advice: 'Add the provider to required_providers with a version constraint, run init, and commit the lock file.',
  signatures: [['This state requires provider']],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 and OpenTofu 1.11.5 install the newest release that they can find.',
    links: [],
  },
  create(context) {
    const reported = new Set<Provider>();
    return onMismatch('unlocked', (subject, provider) => {
      if (!reported.has(provider)) context.report({ subject, certainty: 'likely', detail: provider.address });
      reported.add(provider);
    })(context);
  },
});
