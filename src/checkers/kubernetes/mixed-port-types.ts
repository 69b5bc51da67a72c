import type { Rule } from '../../rules/rule';
import { BUILT_IN_PORTS } from './built-in-ports';
import { clashDrafts, shapesOf } from './clash-drafts';
import { withManifests } from './manifests';
import {
  ALPHA,
  EVERY_ALPHA,
  effectAt,
  KUBERNETES,
  MANIFEST,
  REPORT,
  readsPublishedSchema,
  UNTIL_TUPLES,
} from './releases';

export const mixedPortTypes: Rule = {
  id: 'kubernetes/mixed-port-types',
  title: 'Members of a list differ in a field that takes a number or a name',
  kind: 'provider',
  providers: [KUBERNETES, ALPHA],
  types: [MANIFEST],
  versions: [EVERY_ALPHA, UNTIL_TUPLES],
  effect: 'panic',
  ordinary: true,
  message:
    'A field such as a probe port or targetPort is a number in one member, and a name or absent in another. The ' +
    'provider needs one type for all members, so it cannot plan the manifest.',
  advice:
    'No state patch helps. If you use kubernetes-alpha, move to hashicorp/kubernetes. To stay on an affected version, set ' +
    'the field in every member, to numbers only or to names only.',
  // Either Terraform panics on the provider's reply, or the provider panics while it builds the reply.
  signatures: [
    ['inconsistent list element types', 'msgpack.unmarshalDynamic', 'PlanResourceChange'],
    ...['httpGet', 'targetPort', 'servicePort', 'ipBlock'].map((field) => [
      'lists must only contain one type of element',
      'terraform-provider-kubernetes',
      field,
    ]),
  ],
  evidence: {
    basis: 'reproduced',
    note:
      'Against an API server, kubernetes 2.4.0 to 2.7.1 and kubernetes-alpha 0.3.0 to 0.5.0 panic, kubernetes-alpha ' +
      '0.6.0 returns an error, and kubernetes 2.8.0 plans.',
    links: [REPORT],
  },
  needsConfiguration: (_state, _evidence, files) => files.mayMention(MANIFEST),
  create: (context) =>
    withManifests(context, (manifests) => {
      const custom = shapesOf(manifests.definitions, 'int-or-string', readsPublishedSchema(context));
      for (const draft of clashDrafts(manifests, new Map([...BUILT_IN_PORTS, ...custom])))
        context.report({ ...draft, effect: effectAt(context) });
    }),
};
