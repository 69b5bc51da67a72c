// The part of plugin protocols 5 and 6 that replay uses. Fields left out here are skipped when decoding.
import { parse, type Type } from 'protobufjs';
import { remember } from '../support/collections';

export type ProtocolVersion = 5 | 6;

// Schemas stay bytes until they are asked for: a state uses a few of a provider's thousand types.
const messagesOf = (protocol: ProtocolVersion): string => `
  syntax = "proto3";
  message SchemaReply {
    map<string, bytes> resources = 2;
    repeated Diagnostic diagnostics = 4;
    Capabilities capabilities = 6;
  }
  message Capabilities { bool isSchemaCallOptional = 2; }
  message Schema { int32 version = 1; Block block = 2; }
  message Block { repeated Attribute attributes = 2; repeated NestedBlock blocks = 3; }
  message NestedBlock { string name = 1; Block block = 2; int32 nesting = 3; }
  message NestedType { repeated Attribute attributes = 1; int32 nesting = 3; }
  message Attribute {
    string name = 1;
    string type = 2;
    bool required = 4;
    bool optional = 5;
    bool sensitive = 7;
    bool deprecated = 9;
    ${protocol === 6 ? 'NestedType nested = 10;' : ''}
  }
  message IdentityReply { map<string, IdentitySchema> identities = 1; }
  message IdentitySchema { int32 version = 1; repeated IdentityAttribute attributes = 2; }
  message IdentityAttribute { string name = 1; string type = 2; }
  message UpgradeRequest { string type = 1; int64 version = 2; Stored stored = 3; }
  message Stored { bytes json = 1; map<string, string> flat = 2; }
  message UpgradeReply { Value value = 1; repeated Diagnostic diagnostics = 2; }
  message IdentityUpgradeReply { repeated Diagnostic diagnostics = 2; }
  message Value { bytes msgpack = 1; bytes json = 2; }
  message Diagnostic { int32 severity = 1; string summary = 2; string detail = 3; AttributePath path = 4; }
  message AttributePath { repeated Step steps = 1; }
  message Step { oneof kind { string name = 1; string key = 2; int32 index = 3; } }
`;

export interface Diagnostic {
  readonly severity: number;
  readonly summary: string;
  readonly detail: string;
  readonly path: {
    readonly steps: readonly {
      readonly kind?: 'name' | 'key' | 'index';
      readonly name: string;
      readonly index: number;
    }[];
  } | null;
}

export interface WireAttribute {
  readonly name: string;
  readonly type: string;
  readonly required: boolean;
  readonly optional: boolean;
  readonly sensitive: boolean;
  readonly deprecated: boolean;
  readonly nested?: (WireBlock & { readonly nesting: number }) | null;
}

export interface WireBlock {
  readonly attributes: readonly WireAttribute[];
  readonly blocks?: readonly { readonly name: string; readonly block: WireBlock | null; readonly nesting: number }[];
}

export interface IdentitySchema {
  readonly version: number;
  readonly attributes: readonly { readonly name: string; readonly type: string }[];
}

export interface UpgradeRequest {
  readonly type: string;
  readonly version: number;
  readonly stored: { readonly json?: Buffer; readonly flat?: Readonly<Record<string, string>> };
}

export interface WireValue {
  readonly msgpack: Uint8Array;
  readonly json: Uint8Array;
}

export interface Replies {
  SchemaReply: {
    readonly resources: Readonly<Record<string, Uint8Array>>;
    readonly diagnostics: readonly Diagnostic[];
    readonly capabilities: { readonly isSchemaCallOptional: boolean } | null;
  };
  Schema: { readonly version: number; readonly block: WireBlock | null };
  IdentityReply: { readonly identities: Readonly<Record<string, IdentitySchema>> };
  UpgradeReply: { readonly value: WireValue | null; readonly diagnostics: readonly Diagnostic[] };
  IdentityUpgradeReply: { readonly value?: undefined; readonly diagnostics: readonly Diagnostic[] };
}

const parsed = new Map<ProtocolVersion, Record<string, Type>>();

const messageType = (protocol: ProtocolVersion, name: string): Type =>
  remember(parsed, protocol, () => parse(messagesOf(protocol)).root.nested as Record<string, Type>)[name] as Type;

export const encodeUpgrade = (protocol: ProtocolVersion, request: UpgradeRequest): Uint8Array =>
  messageType(protocol, 'UpgradeRequest').encode(request).finish();

export const decode = <K extends keyof Replies>(protocol: ProtocolVersion, name: K, bytes: Uint8Array): Replies[K] =>
  messageType(protocol, name).decode(bytes) as unknown as Replies[K];

export const firstError = (diagnostics: readonly Diagnostic[]): Diagnostic | undefined =>
  diagnostics.find(({ severity }) => severity === 1);

export type Method =
  'GetProviderSchema' | 'GetResourceIdentitySchemas' | 'UpgradeResourceState' | 'UpgradeResourceIdentity';

export const pathOf = (protocol: ProtocolVersion, method: Method): string =>
  `/tfplugin${protocol}.Provider/${protocol === 5 && method === 'GetProviderSchema' ? 'GetSchema' : method}`;
