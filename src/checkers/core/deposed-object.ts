import { coreRule, isNotPlain } from './core-rule';

export const deposedObject = coreRule({
  id: 'core/deposed-object',
  title: 'A replaced object is still waiting to be destroyed',
  effect: 'error',
  message: 'Every apply tries again to delete it, and `state rm` cannot remove it without the current object.',
  advice:
    'Run an apply to delete it. If the delete keeps failing, remove what blocks it. If the object is gone, use Terraform 1.3.2 or later.',
  signatures: [['Invalid planned change for deposed object']],
  evidence: {
    basis: 'reported',
    note: 'Whether the object still exists cannot be seen in a state. Terraform 1.3.2 fixed the plan of one that is gone.',
    links: [
      'https://github.com/hashicorp/terraform-provider-aws/issues/26802',
      'https://github.com/hashicorp/terraform/issues/32573',
    ],
  },
  create: ({ report }) => ({
    concerns: isNotPlain,
    instance(subject) {
      if (!subject.deposed) return;
      const risk = 'If the old object still exists, nothing will ever destroy it.';
      const patch = { safety: 'unsafe', summary: 'forget the deposed object', risk, edits: [{ op: 'drop' }] } as const;
      report({ subject, certainty: 'possible', patch });
    },
  }),
});
