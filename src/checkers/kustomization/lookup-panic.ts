import type { Rule } from '../../rules/rule';

export const RESOURCE = 'kustomization_resource';

/** To plan an update, the provider fetches the live object, ignores a 404, and then serialises the nil result. */
export const LOOKUP_PANIC = {
  kind: 'provider',
  providers: ['kbst/kustomization'],
  types: [RESOURCE],
  versions: [{ introduced: '0.9.0-rc0', last: '0.9.8' }],
  effect: 'panic',
  signatures: [['apiPreparePatch', 'MarshalJSON', 'kustomizationResourceDiff']],
  evidence: {
    basis: 'source',
    note: 'Read from 0.8.2, which returns an ordinary error, to 0.9.8. No provider binary was run.',
    links: ['https://github.com/kbst/terraform-provider-kustomization/issues/250'],
  },
} as const satisfies Partial<Rule>;
