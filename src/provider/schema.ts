import type { CtyType } from '../state/cty';
import type { WireAttribute, WireBlock } from './protocol';

/** An attribute or a nested block. */
export interface Member {
  readonly type: CtyType;
  /** The configuration may set it. */
  readonly isArgument: boolean;
  readonly isRequired?: boolean;
  readonly isSensitive?: boolean;
  readonly isDeprecated?: boolean;
  readonly isBlock?: boolean;
  /** Of a nested block or a nested attribute: the members of each of its objects. */
  readonly members?: Members;
}

export type Members = ReadonlyMap<string, Member>;

export interface ResourceSchema {
  readonly version: number;
  readonly members: Members;
  readonly type: CtyType;
}

const COLLECTIONS: Record<number, 'list' | 'set' | 'map' | undefined> = { 2: 'list', 3: 'set', 4: 'map' };

export function resourceSchema(version: number, block: WireBlock | null): ResourceSchema {
  const members = membersOf(block);
  return { version, members, type: objectOf(members) };
}

function membersOf(block: WireBlock | null): Members {
  const members = new Map(block?.attributes.map((attribute) => [attribute.name, attributeMember(attribute)]));
  for (const { name, block: inner, nesting } of block?.blocks ?? []) {
    const member = { ...nested(inner, nesting), isArgument: true, isBlock: true };
    // Blocks that hold a dynamic value may differ in type, so Terraform leaves the type of their collection open.
    const isOpen = ['list', 'map'].includes(COLLECTIONS[nesting] ?? '') && holdsDynamic(member.type);
    members.set(name, isOpen ? { ...member, type: 'dynamic', members: undefined } : member);
  }
  return members;
}

const attributeMember = (attribute: WireAttribute): Member => ({
  ...(attribute.nested ? nested(attribute.nested, attribute.nested.nesting) : { type: JSON.parse(attribute.type) }),
  isArgument: attribute.required || attribute.optional,
  isRequired: attribute.required,
  isSensitive: attribute.sensitive,
  isDeprecated: attribute.deprecated,
});

function nested(block: WireBlock | null, nesting: number): Pick<Member, 'type' | 'members'> {
  const members = membersOf(block);
  const collection = COLLECTIONS[nesting];
  return { members, type: collection ? [collection, objectOf(members)] : objectOf(members) };
}

const objectOf = (members: Members): CtyType => [
  'object',
  Object.fromEntries([...members].map(([name, { type }]) => [name, type])),
];

function holdsDynamic(type: CtyType): boolean {
  if (typeof type === 'string') return type === 'dynamic';
  return type[0] === 'object' || type[0] === 'tuple'
    ? Object.values(type[1]).some(holdsDynamic)
    : holdsDynamic(type[1]);
}
