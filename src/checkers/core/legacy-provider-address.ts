import { shellWord } from '../../support/quote';
import { coreRule } from './core-rule';
import { repoint, soleProviderFinder } from './provider-candidates';

export const legacyProviderAddress = coreRule({
  id: 'core/legacy-provider-address',
  title: 'A provider address is still in the form of Terraform 0.12',
  versions: [{ introduced: '0.14.0' }],
  effect: 'error',
  message: 'Terraform 0.14 and later cannot plan with it, because it names no namespace.',
  advice:
    'Apply once with Terraform 0.13, or replace the address. The patch needs a lock file that names the provider.',
  signatures: [['Invalid legacy provider address'], ['This state requires provider registry.terraform.io/-/']],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 loads the state and fails the plan with "Missing required provider".',
    links: ['https://github.com/gruntwork-io/terragrunt/issues/1646'],
  },
  create(context) {
    const soleProvider = soleProviderFinder(context);
    return {
      resource(subject) {
        const legacy = subject.config?.provider;
        if (legacy?.namespace !== '-') return;
        const provider = soleProvider(legacy.type);
        // Only 0.14 and later write a lock file, so with one nobody is still on 0.12.
        const isLocked = context.evidence.lockFile?.some((locked) => locked.provider === provider);
        const replacement = shellWord(provider?.address ?? `NAMESPACE/${legacy.type}`);
        context.report({
          subject,
          path: ['provider'],
          snippet: `terraform state replace-provider ${shellWord(legacy.address)} ${replacement}`,
          patch: provider && {
            safety: isLocked ? 'safe' : 'unsafe',
            summary: `replace the address with ${provider.address}`,
            risk: isLocked ? undefined : 'Terraform 0.12 silently drops resources that have the new form.',
            edits: [repoint(subject, provider)],
          },
        });
      },
    };
  },
});
