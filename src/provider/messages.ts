// The calls that a plan makes. Those that write, such as ApplyResourceChange, are left out so that none can be sent.
import type { Path } from '../support/json';
import { type AttributePath, type Diagnostic, MessageTypes, type WireIdentity, type WireValue } from './protocol';

export { type Diagnostic, ERROR, WARNING, type WireValue } from './protocol';

const diagnosticsAt = (field: number): string => `repeated Diagnostic diagnostics = ${field};`;
const TYPE = 'string type = 1;';
const TYPE_AND_CONFIG = `${TYPE} Value config = 2;`;
const UPGRADE = `${TYPE} int32 version = 2; Stored stored = 3;`;

/** The fields of each request and of its reply. Any others are passed on untouched. */
const FIELDS: Record<Method, readonly [request: string, reply: string]> = {
  ValidateProviderConfig: ['Value config = 1;', `Value preparedConfig = 1; ${diagnosticsAt(2)}`],
  ConfigureProvider: ['string terraformVersion = 1; Value config = 2;', diagnosticsAt(1)],
  ValidateResourceConfig: [TYPE_AND_CONFIG, diagnosticsAt(1)],
  ValidateDataResourceConfig: [TYPE_AND_CONFIG, diagnosticsAt(1)],
  ValidateEphemeralResourceConfig: [TYPE_AND_CONFIG, diagnosticsAt(1)],
  ValidateActionConfig: [TYPE_AND_CONFIG, diagnosticsAt(1)],
  UpgradeResourceState: [UPGRADE, `Value value = 1; ${diagnosticsAt(2)}`],
  UpgradeResourceIdentity: [UPGRADE, `Identity identity = 1; ${diagnosticsAt(2)}`],
  MoveResourceState: [
    'string sourceType = 2; Stored stored = 4; string type = 5;',
    `Value state = 1; ${diagnosticsAt(2)}`,
  ],
  ImportResourceState: [`${TYPE} string id = 2;`, `repeated Imported imported = 1; ${diagnosticsAt(2)}`],
  ReadResource: [
    `${TYPE} Value state = 2; bytes private = 3; Identity identity = 6;`,
    `Value state = 1; ${diagnosticsAt(2)} bytes private = 3; Identity identity = 5;`,
  ],
  PlanResourceChange: [
    `${TYPE} Value prior = 2; Value proposed = 3; Value config = 4; bytes private = 5; Identity identity = 8;`,
    `Value planned = 1; repeated AttributePath requiresReplace = 2; bytes private = 3; ${diagnosticsAt(4)}
     bool isLegacy = 5; Identity identity = 7;`,
  ],
  PlanAction: [TYPE_AND_CONFIG, diagnosticsAt(1)],
  ReadDataSource: [TYPE_AND_CONFIG, `Value state = 1; ${diagnosticsAt(2)}`],
  OpenEphemeralResource: [TYPE_AND_CONFIG, `${diagnosticsAt(1)} Value result = 3;`],
  RenewEphemeralResource: [TYPE, diagnosticsAt(1)],
  CloseEphemeralResource: [TYPE, diagnosticsAt(1)],
  CallFunction: ['string name = 1;', 'Value result = 1; FunctionError error = 2;'],
};

export const METHODS = Object.keys(FIELDS) as Method[];

const TYPES = new MessageTypes(`
  message Stored { bytes json = 1; map<string, string> flat = 2; }
  message Imported { ${TYPE} Value state = 2; bytes private = 3; Identity identity = 4; }
  message FunctionError { string text = 1; }
  ${METHODS.map((name) => `message ${name}Request {${FIELDS[name][0]}} message ${name}Reply {${FIELDS[name][1]}}`).join('')}
`);

interface Typed {
  readonly type: string;
}

interface Configured extends Typed {
  readonly config: WireValue | null;
}

/** What a provider keeps with an instance, beside its attributes. */
interface Kept {
  readonly private: Uint8Array;
  readonly identity: WireIdentity | null;
}

export interface UpgradeRequest extends Typed {
  readonly version: number;
  readonly stored: { readonly json?: Buffer; readonly flat?: Readonly<Record<string, string>> };
}

export interface Requests {
  ValidateProviderConfig: { readonly config: WireValue | null };
  ConfigureProvider: { readonly terraformVersion: string; readonly config: WireValue | null };
  ValidateResourceConfig: Configured;
  ValidateDataResourceConfig: Configured;
  ValidateEphemeralResourceConfig: Configured;
  ValidateActionConfig: Configured;
  UpgradeResourceState: UpgradeRequest;
  UpgradeResourceIdentity: UpgradeRequest;
  MoveResourceState: Typed & { readonly sourceType: string; readonly stored: UpgradeRequest['stored'] };
  ImportResourceState: Typed & { readonly id: string };
  ReadResource: Typed & Kept & { readonly state: WireValue | null };
  PlanResourceChange: Configured & Kept & { readonly prior: WireValue | null; readonly proposed: WireValue | null };
  PlanAction: Configured;
  ReadDataSource: Configured;
  OpenEphemeralResource: Configured;
  RenewEphemeralResource: Typed;
  CloseEphemeralResource: Typed;
  CallFunction: { readonly name: string };
}

export type Method = keyof Requests;

interface ReplyFields {
  ValidateProviderConfig: { readonly preparedConfig: WireValue | null };
  UpgradeResourceState: { readonly value: WireValue | null };
  UpgradeResourceIdentity: { readonly value?: undefined; readonly identity: WireIdentity | null };
  MoveResourceState: { readonly state: WireValue | null };
  ImportResourceState: { readonly imported: readonly (Typed & Partial<Kept> & { readonly state: WireValue | null })[] };
  ReadResource: Kept & { readonly state: WireValue | null };
  PlanResourceChange: Kept & {
    readonly planned: WireValue | null;
    readonly requiresReplace: readonly AttributePath[];
    /** Makes Terraform tolerate a planned value that does not follow the configuration. */
    readonly isLegacy: boolean;
  };
  ReadDataSource: { readonly state: WireValue | null };
  OpenEphemeralResource: { readonly result: WireValue | null };
  /** A function's reply cannot carry diagnostics, so its list is always empty. */
  CallFunction: { readonly result: WireValue | null; readonly error: { readonly text: string } | null };
}

export type Replies = {
  [M in Method]: { readonly diagnostics: readonly Diagnostic[] } & (M extends keyof ReplyFields
    ? ReplyFields[M]
    : unknown);
};

export const encodeRequest = <M extends Method>(method: M, request: Partial<Requests[M]>): Uint8Array =>
  TYPES.encode(`${method}Request`, request);

export const decodeRequest = <M extends Method>(method: M, bytes: Uint8Array): Requests[M] =>
  TYPES.decode(`${method}Request`, bytes);

export const encodeReply = <M extends Method>(method: M, reply: Partial<Replies[M]>): Uint8Array =>
  TYPES.encode(`${method}Reply`, reply);

export function decodeReply<M extends Method>(method: M, bytes: Uint8Array): Replies[M] {
  const reply = TYPES.decode<Replies[M]>(`${method}Reply`, bytes);
  return method === 'CallFunction' ? Object.assign(reply, { diagnostics: [] }) : reply;
}

/** The keys of maps are among the steps, and those are the user's own text. */
export const stepsOf = (path: AttributePath | null | undefined): Path =>
  path?.steps.map((step) => step[step.kind ?? 'name']) ?? [];
