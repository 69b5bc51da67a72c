import { shellWord } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';
import { coreRule, isNotPlain } from './core-rule';

export const taintedInstance = coreRule({
  id: 'core/tainted-instance',
  title: 'An instance is tainted',
  effect: 'replace',
  message:
    'Its creation failed partway, or somebody tainted it. The next apply replaces it, whatever else that apply is for.',
  advice: 'Replace it in an apply of its own. If the object is sound, untaint it instead.',
  evidence: { basis: 'reproduced', note: 'Terraform 1.15.5 and OpenTofu 1.11.5 plan to replace it.', links: [] },
  create: ({ report }) => ({
    concerns: isNotPlain,
    instance(subject) {
      if (!subject.isTainted || subject.deposed || subject.resource.mode === 'data') return;
      const snippet = `${programOf(subject.provider?.host)} untaint ${shellWord(subject.address)}`;
      report({ subject, path: ['status'], certainty: 'possible', snippet });
    },
  }),
});
