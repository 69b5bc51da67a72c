import { coreRule, isNotPlain, LOADER } from './core-rule';

export const missingAttributes = coreRule({
  id: 'core/missing-attributes',
  title: 'An instance has no attributes',
  effect: 'error',
  message: 'Its attributes are not an object. The file loads, and then the plan fails.',
  advice: 'Copy the instance from an earlier state, or remove it and import the live object.',
  evidence: {
    basis: 'reproduced',
    note: 'Planned with Terraform 1.15.5, OpenTofu 1.11.5 and random 3.9.0.',
    links: [LOADER],
  },
  create: ({ report }) => ({
    concerns: isNotPlain,
    instance(subject) {
      if (subject.hasAttributes || subject.resource.mode === 'data') return;
      if (subject.attributesStart < 0 && subject.extras?.flatAttributes) return;
      const message = 'Its attributes are missing or null, so the next plan creates or replaces the object.';
      const isAbsent = (subject.field('attributes') ?? null) === null;
      report({ subject, path: ['attributes'], ...(isAbsent && { effect: 'replace', message }) });
    },
  }),
});
