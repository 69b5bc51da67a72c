// What the state can tell an offline plan about one provider's objects.
import type { Members, ResourceSchema } from '../../provider/schema';
import {
  Dynamic,
  isSameValue,
  isValueObject,
  type Value,
  type ValueObject,
  valueFromJson,
} from '../../provider/values';
import type { Instance, State } from '../../state/model';
import { groupBy, remember } from '../../support/collections';
import { isObject, type Json } from '../../support/json';
import { isSameProvider, type Provider } from '../../terraform/provider-address';

/** Enough to tell the usual region or project. */
const SAMPLE_SIZE = 200;

export class StoredObjects {
  private readonly byType: Map<string, Instance[]>;
  private readonly absent = new Map<string, Set<string>>();
  private readonly resultsByType = new Map<string, ValueObject[]>();
  private readonly byId = new Map<string, Map<Json | undefined, Instance[]>>();

  constructor(
    state: State,
    private readonly provider: Provider,
  ) {
    const instances = state.resources
      .filter((resource) => resource.provider && isSameProvider(resource.provider, provider))
      .flatMap((resource) => resource.instances);
    this.byType = groupBy(instances, ({ resource }) => `${resource.mode} ${resource.type}`);
  }

  /** The attributes of the schema that some stored object lacks, as `name` or `block.name`. */
  newAttributes(type: string, members: Members): ReadonlySet<string> {
    return remember(this.absent, type, () => {
      const found = new Set<string>();
      for (const instance of this.of('managed', type)) findAbsent(instance.attributes(), members, '', found);
      return found;
    });
  }

  /** Undefined unless exactly one stored object has this id. */
  addressOf(type: string, id: Value | undefined): string | undefined {
    const found = this.withId(type, id);
    return found.length === 1 ? found[0]?.address : undefined;
  }

  /** The object as it is stored, before the upgrade that gave `prior`. Some types give every object the same id. */
  original(type: string, schema: ResourceSchema, prior: ValueObject): ValueObject | undefined {
    const texts = Object.entries(prior).filter(([, value]) => typeof value === 'string');
    const alike = this.withId(type, prior.id);
    const found =
      alike.length === 1
        ? alike[0]
        : alike.find((one) => texts.every(([name, text]) => (one.attribute(name) ?? text) === text));
    return found && (valueFromJson(found.attributes(), schema.type) as ValueObject);
  }

  /** The distinct stored results of a data source that hold all that the configuration sets. */
  results(type: string, schema: ResourceSchema, config: ValueObject): ValueObject[] {
    const all = remember(this.resultsByType, type, () =>
      this.of('data', type).map((instance) => valueFromJson(instance.attributes(), schema.type) as ValueObject),
    );
    const asked = Object.entries(config).filter(([, value]) => value !== null);
    return all
      .filter((result) => asked.every(([name, value]) => holds(result[name], value)))
      .filter(
        (result, index, fitting) => fitting.findIndex((other) => isSameValue(other, result, schema.type)) === index,
      );
  }

  /** The usual value of a setting that objects repeat, such as `region`. */
  setting(name: string): string | undefined {
    const described = this.of('data', `${this.provider.type}_${name}`).map((instance) => instance.attribute('id'));
    const repeated = [...this.byType.values()]
      .flat()
      .slice(0, SAMPLE_SIZE)
      .map((instance) => instance.attribute(name));
    const values = [...described, ...repeated].filter(
      (value): value is string => typeof value === 'string' && value !== '',
    );
    return [...groupBy(values, (value) => value).values()].sort((a, b) => b.length - a.length)[0]?.[0];
  }

  private withId(type: string, id: Value | undefined): readonly Instance[] {
    const byId = remember(this.byId, type, () => groupBy(this.of('managed', type), (one) => one.attribute('id')));
    return (typeof id === 'string' && byId.get(id)) || [];
  }

  private of(mode: string, type: string): readonly Instance[] {
    return this.byType.get(`${mode} ${type}`) ?? [];
  }
}

function findAbsent(stored: Json | undefined, members: Members, prefix: string, found: Set<string>): void {
  if (Array.isArray(stored)) for (const element of stored) findAbsent(element, members, prefix, found);
  if (!isObject(stored)) return;
  for (const [name, member] of members) {
    const value = stored[name];
    const objects = member.nesting === 'map' && isObject(value) ? Object.values(value) : value;
    if (value === undefined) found.add(prefix + name);
    else if (member.members) findAbsent(objects, member.members, `${prefix}${name}.`, found);
  }
}

/** Whether `result` has all that `asked` sets. */
export function holds(result: Value | undefined, asked: Value | undefined): boolean {
  if (asked === null || asked === undefined) return true;
  if (asked instanceof Dynamic) return holds(result instanceof Dynamic ? result.value : result, asked.value);
  if (Array.isArray(asked)) {
    const stored = Array.isArray(result) ? result : [];
    if (asked.length === 0) return true;
    return stored.length === asked.length && asked.every((item) => stored.some((other) => holds(other, item)));
  }
  if (!isValueObject(asked)) return isSameValue(result, asked);
  return Object.entries(asked).every(([key, item]) => holds(isValueObject(result) ? result[key] : undefined, item));
}
