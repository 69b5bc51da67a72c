import type { Rule } from '../../rules/rule';
import { type CtyType, isCtyType } from '../../state/cty';
import type { Instance } from '../../state/model';
import { type Path, valueAt } from '../../support/json';
import { clashDrafts, kindOf, shapesOf } from './clash-drafts';
import { withManifests } from './manifests';
import { ALPHA, MANIFEST, REPORT } from './releases';
import { OPEN, type Shape } from './shapes';

export const unevenNullableLists: Rule = {
  id: 'kubernetes/uneven-nullable-lists',
  title: 'A map of nullable lists holds lists of different lengths',
  kind: 'provider',
  providers: [ALPHA],
  types: [MANIFEST],
  versions: [{ introduced: '0.3.0', fixed: '0.5.0' }],
  effect: 'panic',
  ordinary: true,
  message:
    "The API server publishes no type for a nullable list, such as the role flags in spec.users of Zalando's " +
    "postgresql. Each list's length becomes part of its type, and the provider needs one type for the whole map.",
  advice: 'No state patch helps. To stay on an affected version, give all the lists the same length.',
  signatures: [
    ['inconsistent map element types', 'Tuple', 'msgpack.unmarshalDynamic', 'PlanResourceChange'],
    ['maps must only contain one type of element', 'tftypes.Tuple', 'terraform-provider-kubernetes-alpha'],
  ],
  evidence: {
    basis: 'reproduced',
    note: 'Against an API server, 0.3.0 to 0.4.1 panic. 0.5.0 and hashicorp/kubernetes plan.',
    links: [REPORT],
  },
  needsConfiguration: (_state, _evidence, files) => files.mayMention(MANIFEST),
  create: (context) =>
    withManifests(context, (manifests) => {
      const shapes = shapesOf(manifests.definitions, 'nullable', true);
      const exposed = manifests.stored.flatMap((subject) => recordedShape(subject) ?? []);
      for (const { kind, shape } of exposed) if (!shapes.has(kind)) shapes.set(kind, shape);
      const drafts = clashDrafts(manifests, shapes);
      drafts.forEach(context.report);
      for (const { subject, shape } of drafts.length > 0 ? [] : exposed) {
        context.report({
          subject,
          path: ['manifest', 'value', ...pathToMap(shape)],
          certainty: 'possible',
          message: 'The lists in this map have one length. An edit that makes them uneven cannot be planned.',
          advice: 'While you stay on this version, keep their lengths equal.',
        });
      }
    }),
};

/** An affected release stores such a field as a map of tuples, so it can be recognised without the definition. */
function recordedShape(subject: Instance): { subject: Instance; kind: string; shape: Shape } | undefined {
  const object = subject.attribute('object');
  const type = valueAt(object, 'type');
  const kind = kindOf(valueAt(object, 'value'))?.exact;
  const shape = isCtyType(type) ? mapsOfTuples(type) : undefined;
  return kind && shape ? { subject, kind, shape } : undefined;
}

function mapsOfTuples(type: CtyType): Shape | undefined {
  if (typeof type === 'string') return undefined;
  if (type[0] === 'map') return type[1][0] === 'tuple' ? { kind: 'map', of: OPEN } : undefined;
  if (type[0] !== 'object') return undefined;
  const fields = Object.entries(type[1]).flatMap(([name, field]) => {
    const shape = mapsOfTuples(field);
    return shape ? [[name, shape] as const] : [];
  });
  return fields.length > 0 ? { kind: 'object', fields: Object.fromEntries(fields) } : undefined;
}

function pathToMap(shape: Shape): Path {
  const [first] = shape.kind === 'object' ? Object.entries(shape.fields) : [];
  return first ? [first[0], ...pathToMap(first[1])] : [];
}
