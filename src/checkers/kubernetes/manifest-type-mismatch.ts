import type { Rule } from '../../rules/rule';
import type { Misfit } from '../../state/cty';
import { shellWord } from '../../support/quote';
import { programOf } from '../../terraform/provider-address';
import { ALPHA, KUBERNETES, MANIFEST } from './releases';
import { storedManifest } from './stored';

const DETAILS: Record<Misfit, string> = {
  mismatch: 'the value does not fit the type',
  mixed: 'members of a collection have different types',
};

export const manifestTypeMismatch: Rule = {
  id: 'kubernetes/manifest-type-mismatch',
  title: "A manifest's stored value disagrees with its stored type",
  kind: 'provider',
  providers: [KUBERNETES, ALPHA],
  types: [MANIFEST],
  effect: 'error',
  message:
    'The attribute holds a value and, beside it, its type. They no longer agree, as happens after an edit by hand, ' +
    'so the instance cannot be decoded under any provider version.',
  advice: 'Restore the state from before the edit, or remove the instance from the state and import the object again.',
  signatures: [['inconsistent map element types', 'cty/json.unmarshalDynamic', 'ResourceInstanceObjectSrc']],
  evidence: {
    basis: 'reproduced',
    note: 'With Terraform 1.15.5 such an instance cannot be decoded, and a map of mixed types makes even `show` panic.',
    links: [],
  },
  create: ({ report }) => ({
    instance(subject) {
      for (const [name, misfit] of storedManifest(subject).misfits) {
        report({
          subject,
          path: [name],
          effect: misfit === 'mixed' ? 'panic' : 'error',
          detail: DETAILS[misfit],
          snippet: `${programOf(subject.provider?.host)} state rm ${shellWord(subject.address)}`,
        });
      }
    },
  }),
};
