import type { CtyType } from '../state/cty';
import { MessageTypes, type ProtocolVersion } from './protocol';

const typesWith = (attributeFields: string): MessageTypes =>
  new MessageTypes(`
    message Schema { int32 version = 1; Block block = 2; }
    message Block { repeated Attribute attributes = 2; repeated NestedBlock blocks = 3; }
    message NestedBlock { string name = 1; Block block = 2; int32 nesting = 3; }
    message NestedType { repeated Attribute attributes = 1; int32 nesting = 3; }
    message Attribute {
      string name = 1; string type = 2; bool required = 4; bool optional = 5; bool computed = 6; bool sensitive = 7;
      bool deprecated = 9; ${attributeFields}
    }
  `);

const TYPES = { 5: typesWith('bool writeOnly = 10;'), 6: typesWith('NestedType nested = 10; bool writeOnly = 11;') };

interface WireAttribute
  extends Record<'required' | 'optional' | 'computed' | 'sensitive' | 'deprecated' | 'writeOnly', boolean> {
  readonly name: string;
  readonly type: string;
  readonly nested?: (WireBlock & { readonly nesting: number }) | null;
}

interface WireBlock {
  readonly attributes: readonly WireAttribute[];
  readonly blocks?: readonly { readonly name: string; readonly block: WireBlock | null; readonly nesting: number }[];
}

const NESTINGS = ['single', 'single', 'list', 'set', 'map', 'group'] as const;

/** An attribute or a nested block. */
export interface Member {
  readonly type: CtyType;
  /** The configuration may set it. */
  readonly isArgument: boolean;
  readonly isRequired?: boolean;
  /** The provider may set it. */
  readonly isComputed?: boolean;
  readonly isWriteOnly?: boolean;
  readonly isSensitive?: boolean;
  readonly isDeprecated?: boolean;
  readonly isBlock?: boolean;
  /** A group is a single block that is never null. */
  readonly nesting?: (typeof NESTINGS)[number];
  /** Of a nested block or a nested attribute: the members of each of its objects. */
  readonly members?: Members;
}

export type Members = ReadonlyMap<string, Member>;

export interface ResourceSchema {
  readonly version: number;
  readonly members: Members;
  readonly type: CtyType;
}

export function decodeSchema(protocol: ProtocolVersion, bytes: Uint8Array): ResourceSchema {
  const { version, block } = TYPES[protocol].decode<{ version: number; block: WireBlock | null }>('Schema', bytes);
  const members = membersOf(block);
  return { version, members, type: objectOf(members) };
}

/** The same schema, in which no top-level attribute is required. */
export function withoutRequirements(protocol: ProtocolVersion, bytes: Uint8Array): Uint8Array {
  const schema = TYPES[protocol].decode<{ block: WireBlock | null }>('Schema', bytes);
  for (const attribute of schema.block?.attributes ?? []) {
    if (attribute.required) Object.assign(attribute, { required: false, optional: true });
  }
  return TYPES[protocol].encode('Schema', schema);
}

function membersOf(block: WireBlock | null): Members {
  const members = new Map(block?.attributes.map((attribute) => [attribute.name, attributeMember(attribute)]));
  for (const { name, block: inner, nesting } of block?.blocks ?? []) {
    const member = { ...nested(inner, nesting), isArgument: true, isBlock: true };
    // Blocks that hold a dynamic value may differ in type, so Terraform leaves the type of their collection open.
    const isOpen = (member.nesting === 'list' || member.nesting === 'map') && holdsDynamic(member.type);
    members.set(name, isOpen ? { ...member, type: 'dynamic', members: undefined } : member);
  }
  return members;
}

const attributeMember = (attribute: WireAttribute): Member => ({
  ...(attribute.nested ? nested(attribute.nested, attribute.nested.nesting) : { type: JSON.parse(attribute.type) }),
  isArgument: attribute.required || attribute.optional,
  isRequired: attribute.required,
  isComputed: attribute.computed,
  isWriteOnly: attribute.writeOnly,
  isSensitive: attribute.sensitive,
  isDeprecated: attribute.deprecated,
});

function nested(block: WireBlock | null, mode: number): Pick<Member, 'type' | 'members' | 'nesting'> {
  const members = membersOf(block);
  const nesting = NESTINGS[mode] ?? 'single';
  const object = objectOf(members);
  return { members, nesting, type: nesting === 'single' || nesting === 'group' ? object : [nesting, object] };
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
