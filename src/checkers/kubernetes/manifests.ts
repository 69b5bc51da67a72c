// Gathers a root's manifests and definitions from its state, plan, configuration and inventories.
import { decodeYaml } from '../../evidence/configuration/decode';
import { type ConfiguredResource, type ConfigValue, UNKNOWN } from '../../evidence/configuration/model';
import type { PlannedChange } from '../../evidence/evidence';
import type { Certainty, RuleContext, Subject, Visitor } from '../../rules/rule';
import type { Instance } from '../../state/model';
import { isObject, type Json, listAt, stringAt, valueAt } from '../../support/json';
import { addDefinition, DEFINITION, type Definitions, wellKnownDefinitions } from './definitions';
import { storedManifest } from './stored';

export interface Manifest {
  readonly subject: Subject;
  readonly value: ConfigValue | undefined;
  readonly certainty: Certainty;
}

export interface Manifests {
  readonly stored: readonly Instance[];
  readonly definitions: Definitions;
  /** The stored manifests come first. A manifest of another kind may be skipped without being parsed. */
  ofKinds(kinds: readonly string[]): Iterable<Manifest>;
}

const storedValue = (instance: Instance): Json | undefined => valueAt(instance.attribute('manifest'), 'value');

/** Collects the manifests and judges them at the end, because a definition can come after its objects. */
export function withManifests(context: RuleContext, judge: (manifests: Manifests) => void): Visitor {
  const stored: Instance[] = [];
  const planned: PlannedChange[] = [];
  const configured: ConfiguredResource[] = [];
  return {
    instance: (instance) => void stored.push(instance),
    change: (change) => void planned.push(change),
    configured: (resource) => void configured.push(resource),
    end() {
      if (stored.length + planned.length + configured.length === 0) return;
      const wanted = [...planned.map(fromPlan), ...configured.flatMap(fromConfiguration)];
      const definitions = wellKnownDefinitions();
      for (const instance of stored)
        if (storedManifest(instance).kind === DEFINITION) addDefinition(definitions, storedValue(instance));
      for (const value of [...definedElsewhere(context), ...wanted.map((manifest) => manifest.value)])
        addDefinition(definitions, value);
      judge({
        stored,
        definitions,
        *ofKinds(kinds) {
          for (const subject of stored) {
            if (kinds.includes(storedManifest(subject).kind ?? ''))
              yield { subject, value: storedValue(subject), certainty: 'certain' };
          }
          yield* wanted;
        },
      });
    },
  };
}

const fromPlan = (subject: PlannedChange): Manifest => ({
  subject,
  value: markUnknown(valueAt(subject.after, 'manifest'), valueAt(subject.afterUnknown, 'manifest')),
  certainty: 'certain',
});

function markUnknown(value: Json | undefined, unknown: Json | undefined): ConfigValue {
  if (unknown === true) return UNKNOWN;
  if (Array.isArray(value)) return value.map((item, index) => markUnknown(item, valueAt(unknown, index)));
  if (!isObject(value) || !isObject(unknown)) return value ?? null;
  const keys = Object.keys({ ...value, ...unknown });
  return Object.fromEntries(keys.map((key) => [key, markUnknown(valueAt(value, key), valueAt(unknown, key))]));
}

/** A cache, because several rules evaluate the same manifests. */
const evaluated = new WeakMap<ConfiguredResource, Manifest[]>();

function fromConfiguration(subject: ConfiguredResource): Manifest[] {
  let manifests = evaluated.get(subject);
  if (!manifests) {
    const exists = subject.hasInstances();
    const certainty = exists ? 'certain' : 'likely';
    manifests = exists === false ? [] : [{ subject, value: subject.argument('manifest'), certainty }];
    evaluated.set(subject, manifests);
  }
  return manifests;
}

/** A definition must exist before its objects can be planned, so it is often installed by other means. */
function definedElsewhere({ state, evidence }: RuleContext): ConfigValue[] {
  const pattern = new RegExp(DEFINITION);
  const applied = state.resources
    .flatMap(({ type, instances }) => (type === 'kubectl_manifest' ? instances : []))
    .filter((instance) => instance.mentions(pattern))
    .map((instance) => decodeYaml(stringAt(instance.attribute('yaml_body')) ?? ''));
  return [...applied, ...evidence.inventories.flatMap(({ json = null }) => [json, ...listAt(json, 'items')])];
}
