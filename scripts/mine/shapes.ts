// Builds an object from a schema.
import type { Member, Members } from '../../src/provider/schema';
import { zeroValue } from '../../src/state/cty';
import type { Json, JsonObject } from '../../src/support/json';
import { collectionOf, filledValue } from './values';

/**
 * `full` sets everything, and `minimal` sets nothing optional. The other two have every block, with its optional
 * arguments null or zero. The SDK stores an unset argument in either way, depending on whether a read has set it.
 */
export const SHAPES = ['full', 'minimal', 'nulls', 'zeros'] as const;

export type Shape = (typeof SHAPES)[number];

/** Some schemas, such as those of firewall rules, nest until they have hundreds of thousands of members. */
const MOST_MEMBERS = 2500;

export const buildObject = (members: Members, shape: Shape, seed: string): JsonObject =>
  buildBlock(members, shape, seed, affordableDepth(members));

function affordableDepth(members: Members): number {
  let level = [...members.values()];
  for (let depth = 0, total = level.length; ; depth++) {
    level = level.flatMap((member) => [...(member.members?.values() ?? [])]);
    total += level.length;
    if (level.length === 0 || total > MOST_MEMBERS) return depth;
  }
}

const buildBlock = (members: Members, shape: Shape, seed: string, depth: number): JsonObject =>
  Object.fromEntries(
    [...members].map(([name, member]) => [name, buildMember(name, member, shape, `${seed}.${name}`, depth)]),
  );

function buildMember(name: string, member: Member, shape: Shape, seed: string, depth: number): Json {
  const { type, members, isArgument, isRequired, isBlock } = member;
  const isOptional = isArgument && !isRequired && name !== 'id';
  if ((isOptional && shape === 'minimal') || (members && depth === 0)) return isBlock ? zeroValue(type) : null;
  if (members) return collectionOf(type, buildBlock(members, shape, seed, depth - 1));
  if (!isOptional || shape === 'full') return filledValue(type, name, seed);
  return shape === 'zeros' ? zeroValue(type) : null;
}
