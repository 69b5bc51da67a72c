import { coreRule, LOADER } from './core-rule';
import { repoint, soleProviderFinder } from './provider-candidates';

export const unparsableProvider = coreRule({
  id: 'core/unparsable-provider',
  title: 'A resource has no readable provider address',
  effect: 'error',
  message:
    'Terraform silently skips the resource, plans to create it again, and erases it at the next write. ' +
    'OpenTofu refuses the file.',
  advice:
    'Do not run any Terraform command that writes the state. Set "provider" to the form provider["host/namespace/type"].',
  signatures: [
    ['Provider field missing state'],
    ['Invalid provider configuration address'],
    ['Failed to load state: Invalid provider source string'],
  ],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 lists nothing and exits 0; OpenTofu 1.11.5 fails.',
    links: [LOADER],
  },
  create(context) {
    const soleProvider = soleProviderFinder(context);
    return {
      concerns: ({ config }) => !config,
      resource(subject) {
        const ownFields =
          subject.instances[0]?.extras?.providerText !== undefined && subject.providerText === undefined;
        if (ownFields ? subject.instances.every((instance) => instance.ownConfig) : subject.config) return;
        const provider = ownFields ? undefined : soleProvider(subject.type.split('_')[0] as string);
        context.report({
          subject,
          path: ['provider'],
          detail: subject.providerText === undefined && !ownFields ? 'is missing' : 'cannot be parsed',
          patch: provider && {
            safety: 'unsafe',
            summary: `assign it to the default configuration of ${provider.address}`,
            risk: 'If it belonged to an alias, that is another account or region, where a refresh will not find it.',
            edits: [repoint(subject, provider)],
          },
        });
      },
    };
  },
});
