import { displayName } from '../../terraform/provider-address';
import { compareTo } from '../../terraform/version';
import { coreRule, isNotPlain } from './core-rule';

/** The release from which all of a provider's resources use the plugin framework. */
const FRAMEWORK_SINCE = new Map([
  ['hashicorp/archive', '2.3.0'],
  ['hashicorp/helm', '3.0.0'],
  ['hashicorp/local', '2.3.0'],
  ['hashicorp/null', '3.2.0'],
  ['hashicorp/random', '3.4.0'],
  ['hashicorp/time', '0.9.0'],
  ['hashicorp/tls', '4.0.0'],
]);

export const flatAttributes = coreRule({
  id: 'core/flat-attributes',
  title: 'An instance is still in the format of Terraform 0.11',
  effect: 'error',
  message: 'It is stored as attributes_flat. A provider that is built on the plugin framework cannot read that format.',
  advice:
    'Run `terraform apply -refresh-only` with an older release of the provider, which stores it in the current format.',
  signatures: [['flatmap states cannot be unmarshaled']],
  evidence: {
    basis: 'reproduced',
    note:
      'A plan fails with archive 2.3.0, helm 3.0.0, local 2.3.0, null 3.2.0, random 3.4.1, time 0.9.1 and tls 4.0.4. ' +
      'Providers that use the framework for only some types are left to --replay.',
    links: [],
  },
  create: ({ versionOf, report }) => ({
    concerns: isNotPlain,
    instance(subject) {
      if (!subject.extras?.flatAttributes || subject.attributesStart >= 0) return;
      const { provider, mode } = subject.resource;
      const since = provider && FRAMEWORK_SINCE.get(provider.source);
      if (!provider || !since || mode === 'data') return;
      const version = versionOf(provider);
      report({
        subject,
        path: ['attributes_flat'],
        certainty: !version ? 'likely' : compareTo(version, since) >= 0 ? 'certain' : 'possible',
        detail: `${displayName(provider)} cannot read it from ${since} on`,
      });
    },
  }),
});
