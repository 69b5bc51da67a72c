import { shellWord } from '../../support/quote';
import { coreRule } from './core-rule';

export const erroredState = coreRule({
  id: 'core/errored-state',
  title: 'An errored.tfstate holds changes that were never saved',
  effect: 'loss',
  message: 'A repair would take its serial. It could then no longer be pushed, and its resources would stay untracked.',
  advice: 'Push it, or move it away if it is out of date. Until then nothing is written to this state.',
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 refuses to push different content at the same serial.',
    links: [],
  },
  create: ({ evidence: { erroredState: file }, report }) => ({
    end() {
      if (file) report({ detail: file, snippet: `terraform state push ${shellWord(file)}` });
    },
  }),
});
