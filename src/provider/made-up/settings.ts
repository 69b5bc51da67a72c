import type { Environment } from '../../support/environment';
import { isObject, type Json } from '../../support/json';
import type { Member, Members } from '../schema';
import { emptyObject, Unknown, type Value, type ValueObject } from '../values';
import type { StandIn } from './stand-in';

export interface KnownSettings {
  /** The user's provider block. Default: an empty one. */
  readonly block?: ValueObject;
  /** The user's environment. Only the variables that a default names are read. */
  readonly env?: Environment;
  /** What the stored objects say of a setting, such as their region. */
  stored?(name: string): string | undefined;
}

/**
 * The provider block with made-up credentials and endpoints. The rest of it is kept, since it can be the fault, and
 * so are unknown values. Undefined for a provider that stays unconfigured.
 */
export function madeUpSettings(standIn: StandIn, members: Members, known: KnownSettings = {}): ValueObject | undefined {
  const { set, remove, defaults = {} } = standIn.madeUp;
  if (!set) return undefined;
  const madeUp = standIn.fill(set);
  const empty = emptyObject(members);
  const settings = { ...empty, ...known.block };
  for (const [name, member] of members) {
    const given = settings[name];
    const fallback = defaults[name];
    if (given instanceof Unknown) continue;
    if (Object.hasOwn(madeUp, name)) {
      settings[name] = fitted(madeUp[name] as Json, member);
    } else if (fallback) {
      if (given !== null && !(Array.isArray(given) && given.length === 0)) continue;
      const fromEnvironment = fallback.variables?.map((variable) => known.env?.[variable]).find(Boolean);
      settings[name] = fitted(fromEnvironment ?? known.stored?.(name) ?? fallback.value ?? null, member);
    } else if (member.isSensitive || remove?.test(name)) {
      settings[name] = empty[name] ?? null;
    }
  }
  return settings;
}

/** Between versions, a boolean may become a string, and a block a nested attribute. */
function fitted(value: Json, { type, members }: Member): Value {
  if (!isObject(value) || !members) return type === 'string' && value !== null ? String(value) : value;
  const object = { ...emptyObject(members), ...value };
  return type[0] === 'object' ? object : [object];
}
