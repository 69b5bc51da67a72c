import { basename, dirname } from 'node:path';
import { shellWord } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';
import { coreRule } from './core-rule';

export const erroredState = coreRule({
  id: 'core/errored-state',
  title: 'An errored.tfstate holds changes that were never saved',
  effect: 'loss',
  message:
    'A repair would use up the serial that this file needs. You could then no longer push it, and its resources would stay untracked.',
  advice: 'Push it, or move it away if it is out of date. Until then, tfdoctor does not write to this state.',
  signatures: [['Failed to persist state to backend', 'errored.tfstate']],
  evidence: {
    basis: 'reproduced',
    note: 'Terraform 1.15.5 and OpenTofu 1.11.5 refuse to push different content at the same serial.',
    links: ['https://github.com/hashicorp/terraform/blob/main/internal/backend/local/backend_apply.go'],
  },
  create: ({ state, evidence: { erroredState: file }, report }) => ({
    end() {
      if (!file) return;
      // Name the directory, because a push from anywhere else would go to another root's state.
      const where = dirname(file) === '.' ? [] : [shellWord(`-chdir=${dirname(file)}`)];
      const program = programOf(state.resources[0]?.provider?.host);
      report({ detail: file, snippet: [program, ...where, 'state push', basename(file)].join(' ') });
    },
  }),
});
