import { unique } from '../../support/collections';
import { listOf } from '../../support/words';
import { coreRule } from './core-rule';

export const unconfiguredReplacement = coreRule({
  id: 'core/unconfigured-replacement',
  title: 'The plan replaces an instance over an attribute that the configuration does not set',
  effect: 'replace',
  message:
    "Unless you have just removed that argument, the cause is a change in the provider's defaults or in the object itself.",
  advice:
    'Do not apply the plan unless you want a new object. To keep this one, set the argument to its present value, or add it to ignore_changes.',
  evidence: {
    basis: 'reproduced',
    note: 'A plan in JSON names the attributes that force a replacement, and the arguments that each block sets.',
    links: [],
  },
  create: ({ report }) => ({
    change(subject) {
      const [path] = subject.unsetCauses ?? [];
      if (!path) return;
      const names = unique(subject.unsetCauses?.map(([name]) => String(name)) ?? []);
      report({ subject, path, detail: `forced by ${listOf(names)}` });
    },
  }),
});
