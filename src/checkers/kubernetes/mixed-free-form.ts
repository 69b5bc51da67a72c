import type { Rule } from '../../rules/rule';
import { clashDrafts, shapesOf } from './clash-drafts';
import { DEFINITION } from './definitions';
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
import type { Collection } from './shapes';

const CAUSE =
  'The definition leaves the field free-form (x-kubernetes-preserve-unknown-fields), so each member has the type of ' +
  'its own value. The provider needs one type for all, so it cannot plan the manifest.';

const inEach =
  (collection: Collection): Rule['create'] =>
  (context) =>
    withManifests(context, (manifests) => {
      const shapes = shapesOf(manifests.definitions, 'free-form', readsPublishedSchema(context));
      for (const draft of clashDrafts(manifests, shapes, collection))
        context.report({ ...draft, effect: effectAt(context) });
    });

export const mixedFreeFormList: Rule = {
  id: 'kubernetes/mixed-free-form-list',
  title: 'Members of a list differ in the shape of a free-form field',
  kind: 'provider',
  providers: [KUBERNETES, ALPHA],
  types: [MANIFEST],
  versions: [EVERY_ALPHA, UNTIL_TUPLES],
  effect: 'panic',
  ordinary: true,
  message: CAUSE,
  advice:
    'No state patch helps. If you use kubernetes-alpha, move to hashicorp/kubernetes. To stay on an affected version, give ' +
    'the field the same keys, lengths and types in every member.',
  signatures: [['lists must only contain one type of element', 'terraform-provider-kubernetes']],
  evidence: {
    basis: 'reproduced',
    note:
      'Against an API server, kubernetes 2.4.1 and 2.7.1 and kubernetes-alpha 0.3.2 and 0.5.0 panic, and kubernetes ' +
      '2.8.0 plans. The other releases of kubernetes-alpha were not run.',
    links: [REPORT],
  },
  needsConfiguration: (_state, _evidence, files) => files.mayMention(MANIFEST),
  create: inEach('list'),
};

export const mixedFreeFormMap: Rule = {
  id: 'kubernetes/mixed-free-form-map',
  title: 'Members of a map differ in the shape of a free-form field',
  kind: 'provider',
  providers: [KUBERNETES, ALPHA],
  types: [MANIFEST],
  versions: [EVERY_ALPHA, { provider: KUBERNETES, introduced: '2.4.0', last: '3.1.0' }],
  effect: 'panic',
  message: CAUSE,
  advice:
    'No state patch helps. Give every member the same keys, lengths and types, or manage the object with a resource ' +
    'that takes it as text, such as kubectl_manifest.',
  signatures: [
    ['maps must only contain one type of element', 'terraform-provider-kubernetes'],
    ['Manifest configuration incompatible with resource schema', 'maps must only contain one type of element'],
  ],
  evidence: {
    basis: 'reproduced',
    note:
      'Against an API server, kubernetes 2.4.0 to 2.18.1 and kubernetes-alpha 0.3.0 and 0.5.0 panic. kubernetes ' +
      '2.19.0 to 3.1.0 and kubernetes-alpha 0.6.0 return an error.',
    links: [REPORT],
  },
  // Every current release is affected, so load the parser only if a definition may be available.
  needsConfiguration: (state, { inventories, plan }, files) =>
    files.mayMention(MANIFEST) &&
    (inventories.length > 0 ||
      plan !== undefined ||
      files.mayMention(new RegExp(`${DEFINITION}|file\\(`)) ||
      state.bytes.includes(DEFINITION)),
  create: inEach('map'),
};
