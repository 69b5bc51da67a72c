import { coreRule, isNotPlain } from './core-rule';

export const emptyResource = coreRule({
  id: 'core/empty-resource',
  title: 'A resource entry has no instances',
  effect: 'error',
  message: 'Terraform still requires its provider, although `state list` and `state rm` do not see the entry.',
  advice: 'You can leave it, unless a plan asks for a provider that the configuration no longer has.',
  evidence: {
    basis: 'reproduced',
    note:
      'Terraform 1.15.5 and OpenTofu 1.11.5 list its provider as required by the state. Failed plans are reported on ' +
      'Terraform 0.12.6 to 0.14.5, where removing the entry was the cure.',
    links: ['https://github.com/hashicorp/terraform/issues/24130'],
  },
  create: ({ report }) => ({
    concerns: isNotPlain,
    resource(subject) {
      if (subject.instances.length > 0) return;
      const risk = 'It holds no object, but an old Terraform may plan differently without it.';
      const patch = { safety: 'unsafe', summary: 'drop the empty entry', risk, edits: [{ op: 'drop' }] } as const;
      report({ subject, certainty: 'possible', patch });
    },
  }),
});
