// A real refresh fills in the attributes that the old version never stored. Offline, the planned values stand in.
import type { Member, Members } from '../../provider/schema';
import { isSameValue, isValueObject, type Value, type ValueObject, valueFromJson } from '../../provider/values';
import { zeroValue } from '../../state/cty';
import { holdsUnknown } from '../attributes';

/** `object` with the planned value of each new attribute. */
export function fillIn(
  object: ValueObject,
  planned: ValueObject,
  members: Members,
  newAttributes: ReadonlySet<string>,
  prefix = '',
): ValueObject {
  const filled = { ...object };
  for (const [name, member] of members) {
    const [own = null, wanted = null] = [object[name], planned[name]];
    if (!newAttributes.has(prefix + name)) {
      if (member.members) filled[name] = fillNested(own, wanted, member, newAttributes, `${prefix}${name}.`);
    } else if (!holdsUnknown(own)) {
      filled[name] = holdsUnknown(wanted) ? (own ?? valueFromJson(zeroValue(member.type), member.type)) : wanted;
    }
  }
  return filled;
}

function fillNested(
  own: Value,
  wanted: Value,
  member: Member,
  newAttributes: ReadonlySet<string>,
  prefix: string,
): Value {
  const fill = (one: Value, other: Value | undefined): Value =>
    isValueObject(one) && isValueObject(other)
      ? fillIn(one, other, member.members as Members, newAttributes, prefix)
      : one;
  if (Array.isArray(own) && Array.isArray(wanted)) {
    // The elements of a set have no position, so each is paired with the one that it would then equal.
    const partnerOf = (one: Value, index: number): Value | undefined =>
      member.nesting === 'set' ? wanted.find((other) => isSameValue(fill(one, other), other)) : wanted[index];
    return own.map((one, index) => fill(one, partnerOf(one, index)));
  }
  if (member.nesting !== 'map' || !isValueObject(own) || !isValueObject(wanted)) return fill(own, wanted);
  return Object.fromEntries(Object.entries(own).map(([key, one]) => [key, fill(one, wanted[key])]));
}
