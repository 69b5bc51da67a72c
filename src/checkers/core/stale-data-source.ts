import { contains, type VersionRange } from '../../rules/ranges';
import type { Instance } from '../../state/model';
import { isObject, listAt, valueAt } from '../../support/json';
import { shellWord } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';
import { coreRule } from './core-rule';

interface Reshaping {
  /** The provider versions that have the new shape. */
  readonly versions: VersionRange;
  readonly attribute: string;
  hasOldShape(instance: Instance): boolean;
}

/** Data sources whose schema is known to have changed, by type. */
const RESHAPED = new Map<string, Reshaping>([
  [
    'kustomization_overlay',
    {
      versions: { introduced: '0.8.0-rc0' },
      attribute: 'patches',
      hasOldShape: (instance) =>
        listAt(instance.attribute('patches')).some((patch) => isObject(valueAt(patch, 'target'))),
    },
  ],
]);

export const staleDataSource = coreRule({
  id: 'core/stale-data-source',
  title: "A data source's stored result no longer fits its provider",
  versions: [{ introduced: '0.13.0', fixed: '1.1.9' }],
  effect: 'error',
  ordinary: true,
  message:
    'Providers never upgrade the stored result of a data source, and this Terraform fails on the old result before it reads a new one.',
  advice: 'To stay on this Terraform, remove the data source from the state. The next plan reads it again.',
  signatures: [['.patches[', '.target: missing expected [']],
  evidence: {
    basis: 'source',
    note:
      'kustomization 0.8.0 made the target of a patch a list. With another data source, Terraform 0.13.7 fails on a ' +
      'changed shape, and 0.12.31 and 1.3.9 do not.',
    links: [
      'https://github.com/kbst/terraform-provider-kustomization/issues/169',
      'https://github.com/hashicorp/terraform/issues/30830',
    ],
  },
  create: ({ versionOf, report }) => ({
    concerns: ({ mode }) => mode === 'data',
    resource({ type, provider, instances }) {
      const reshaping = RESHAPED.get(type);
      const version = reshaping && provider && versionOf(provider);
      if (!reshaping || !version || !contains(reshaping.versions, version)) return;
      for (const subject of instances.filter(reshaping.hasOldShape)) {
        const risk = 'Its values are forgotten. The next plan reads the data source again.';
        report({
          subject,
          path: [reshaping.attribute],
          snippet: `${programOf(subject.provider?.host)} state rm ${shellWord(subject.address)}`,
          patch: { safety: 'unsafe', summary: 'drop the stored result', risk, edits: [{ op: 'drop' }] },
        });
      }
    },
  }),
});
