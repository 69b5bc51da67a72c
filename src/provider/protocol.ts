// What the messages of plugin protocols 5 and 6 are made of.
import { parse, Reader, type Type } from 'protobufjs';

export type ProtocolVersion = 5 | 6;

export const ERROR = 1;
export const WARNING = 2;

const SHARED_MESSAGES = `
  message Value { bytes msgpack = 1; bytes json = 2; }
  message Identity { Value value = 1; }
  message Diagnostic { int32 severity = 1; string summary = 2; string detail = 3; AttributePath path = 4; }
  message AttributePath { repeated Step steps = 1; }
  message Step { oneof kind { string name = 1; string key = 2; int32 index = 3; } }
`;

export interface WireValue {
  readonly msgpack: Uint8Array;
  readonly json: Uint8Array;
}

export interface WireIdentity {
  readonly value: WireValue | null;
}

export interface AttributePath {
  readonly steps: readonly {
    readonly kind?: 'name' | 'key' | 'index';
    readonly name: string;
    readonly key: string;
    readonly index: number;
  }[];
}

export interface Diagnostic {
  readonly severity: number;
  readonly summary: string;
  readonly detail: string;
  readonly path: AttributePath | null;
}

export interface IdentitySchema {
  readonly version: number;
  readonly attributes: readonly { readonly name: string; readonly type: string }[];
}

export const firstError = (diagnostics: readonly Diagnostic[]): Diagnostic | undefined =>
  diagnostics.find(({ severity }) => severity === ERROR);

/** Protobuf definitions, which are parsed when they are first used. */
export class MessageTypes {
  private types: Record<string, Type> | undefined;

  constructor(private readonly definitions: string) {}

  decode<T>(name: string, bytes: Uint8Array): T {
    const reader = Reader.create(bytes);
    reader.discardUnknown = false;
    const message: { $unknowns?: Uint8Array[] } = this.typeOf(name).decode(reader);
    // Fields that we do not define are hidden in `$unknowns`. They must survive a copy made with `...`.
    if (message.$unknowns) Object.defineProperty(message, '$unknowns', { enumerable: true });
    return message as T;
  }

  encode(name: string, message: object): Uint8Array {
    return this.typeOf(name).encode(message).finish();
  }

  private typeOf(name: string): Type {
    this.types ??= parse(`syntax = "proto3"; ${SHARED_MESSAGES} ${this.definitions}`).root.nested as Record<
      string,
      Type
    >;
    return this.types[name] as Type;
  }
}

const NAMES_IN_5: Readonly<Record<string, string>> = {
  GetProviderSchema: 'GetSchema',
  ValidateProviderConfig: 'PrepareProviderConfig',
  ValidateResourceConfig: 'ValidateResourceTypeConfig',
  ValidateDataResourceConfig: 'ValidateDataSourceConfig',
  ConfigureProvider: 'Configure',
  StopProvider: 'Stop',
};

/** We call a method by its name in protocol 6. */
export const pathOf = (protocol: ProtocolVersion, method: string): string =>
  `/tfplugin${protocol}.Provider/${(protocol === 5 && NAMES_IN_5[method]) || method}`;
