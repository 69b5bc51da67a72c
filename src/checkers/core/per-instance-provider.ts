import { TERRAFORM_REGISTRY } from '../../terraform/provider-address';
import { coreRule, isNotPlain, LOADER } from './core-rule';

export const perInstanceProvider = coreRule({
  id: 'core/per-instance-provider',
  title: 'Only OpenTofu can read this resource',
  effect: 'loss',
  message: "It uses OpenTofu's provider for_each. Terraform silently skips it and erases it at the next write.",
  advice: 'Use only OpenTofu 1.9 or later on this state.',
  evidence: { basis: 'reproduced', note: 'Terraform 1.15.5 lists nothing; OpenTofu 1.11.5 lists it.', links: [LOADER] },
  create: ({ evidence, report }) => ({
    concerns: isNotPlain,
    resource(subject) {
      if (subject.providerText !== undefined || !subject.provider) return;
      const providers = evidence.lockFile?.map((locked) => locked.provider) ?? [subject.provider];
      const usesTerraform = providers.length > 0 && providers.every(({ host }) => host === TERRAFORM_REGISTRY);
      report({ subject, certainty: usesTerraform ? 'likely' : 'possible' });
    },
  }),
});
