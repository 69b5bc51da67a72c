import type { Evidence } from '../../evidence/evidence';
import { lockedEntry } from '../../evidence/provider-versions';
import { groupBy } from '../../support/collections';
import { displayName, type Provider } from '../../terraform/provider-address';
import { compareVersions, satisfies } from '../../terraform/version';
import { coreRule } from './core-rule';

/** Terraform joins the constraints of all modules, so one module's pin lets a prerelease pass the others' ranges. */
function isOutside({ lockFile }: Evidence, provider: Provider, constraint: string): boolean {
  const locked = lockedEntry(lockFile, provider);
  return locked !== undefined && satisfies(locked.version, `${constraint}, ${locked.version.text}`) === false;
}

export const lockedVersionOutsideConstraint = coreRule({
  id: 'core/locked-version-outside-constraint',
  title: 'The locked version is outside required_providers',
  effect: 'error',
  leavesUnjudged: 'version',
  message:
    'The configuration and the lock file disagree, so init fails. This report is about the locked version, and not ' +
    'about the one that will be installed.',
  advice:
    'Run `terraform init -upgrade`, commit the lock file and check again, or name the new version with --provider.',
  signatures: [
    ['does not match configured version constraint', 'must use'],
    ["doesn't match the updated version constraints"],
  ],
  evidence: { basis: 'reproduced', note: 'Terraform 1.15.5 and OpenTofu 1.11.5 refuse to init.', links: [] },
  needsConfiguration: (_state, evidence, files) =>
    evidence.lockFile !== undefined &&
    files.mayRequire((provider, constraint) => isOutside(evidence, provider, constraint)),
  create: ({ evidence, versionOf, report }) => ({
    end() {
      const unmet = (evidence.configuration?.requirements ?? []).filter(
        ({ provider, constraint }) => constraint !== undefined && isOutside(evidence, provider, constraint),
      );
      for (const [locked, all] of groupBy(unmet, ({ provider }) => lockedEntry(evidence.lockFile, provider))) {
        const [{ provider, constraint, location }] = all;
        const judged = versionOf(provider);
        if (!locked || !judged) continue;
        const draft = {
          provider,
          location,
          path: ['required_providers', displayName(provider)],
          detail: `${locked.version.text} is locked, but ${location.file}:${location.line} requires ${constraint}`,
        };
        if (compareVersions(judged, locked.version) === 0) report(draft);
        else {
          const message = 'The version given with --provider was judged, but init refuses the lock file as it is.';
          report({
            ...draft,
            certainty: 'possible',
            message,
            advice: 'Run `terraform init -upgrade` and commit the lock file.',
          });
        }
      }
    },
  }),
});
