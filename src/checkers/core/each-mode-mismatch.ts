import { coreRule } from './core-rule';

export const eachModeMismatch = coreRule({
  id: 'core/each-mode-mismatch',
  title: 'A single resource is still marked as having count or for_each',
  versions: [{ fixed: '0.13.0', recommended: '0.13.7' }],
  effect: 'error',
  // Every later release ignores the field.
  ordinary: true,
  message:
    'Terraform 0.12 reads it as an empty collection, so a reference to it fails. An old `state mv` left the mark behind.',
  advice: 'To stay on 0.12, remove "each" from the resource.',
  evidence: {
    basis: 'reproduced',
    note:
      'Terraform 0.12.31 fails the plan, and passes without "each"; 0.13.7 ignores it. ' +
      'From 0.12.22, `state mv` no longer leaves the field behind.',
    links: ['https://github.com/hashicorp/terraform/issues/23847'],
  },
  create: ({ report }) => ({
    concerns: ({ each }) => each !== undefined,
    resource(subject) {
      const { each, instances } = subject;
      if (!each || instances.length === 0 || instances.some(({ key }) => key !== undefined)) return;
      report({
        subject,
        path: ['each'],
        certainty: 'likely',
        patch: { safety: 'safe', summary: 'remove "each"', edits: [{ op: 'remove', path: ['each'] }] },
      });
    },
  }),
});
