import { basename } from 'node:path';
import { coreRule } from './core-rule';

export const unreadableConfiguration = coreRule({
  id: 'core/unreadable-configuration',
  title: 'Part of the configuration could not be examined',
  effect: 'error',
  leavesUnjudged: 'configuration',
  message: 'The state was examined, but no rule saw what this part declares.',
  advice: 'Run `terraform validate` to find the cause, correct it, and check again.',
  evidence: { basis: 'reproduced', note: 'Terraform 1.15.5 refuses a configuration with a syntax error.', links: [] },
  // This rule never asks for the configuration, so it fires only if another rule has loaded it.
  create: ({ evidence, report }) => ({
    end() {
      for (const { location, problem } of evidence.configuration?.problems ?? []) {
        const detail = `${location.file}:${location.line} ${problem}`;
        report({ path: [basename(location.file)], certainty: 'likely', location, detail });
      }
    },
  }),
});
