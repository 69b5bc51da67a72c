// The error diagnostics of a cleaned log.

export interface LoggedError {
  /** Without white space. It may quote secrets, so it is for matching only. */
  readonly squashed: string;
  /** An instance, a resource, or `provider["…"]`. */
  readonly address: string | undefined;
  /** Undefined for a provider block. */
  readonly type: string | undefined;
  /** It says only that the provider died while this call was under way. */
  readonly isInterrupted: boolean;
  /** The call of the plugin protocol that it names. */
  readonly call: string | undefined;
  /** As it stands in the log. It may quote secrets. */
  readonly text: string;
}

/** Lines are wrapped anywhere, so texts are compared without white space. */
export const squash = (text: string): string => text.replace(/\s+/g, '');

const INTERRUPTED =
  /^\s*(Request cancelled|Plugin did not respond|Plugin error|rpc error: code = (Unavailable|Canceled)|The terraform-provider-\S+ plugin crashed)/;

const STEP = String.raw`[\w-]+(?:\[(?:\d+|"(?:[^"\\\n]|\\.)*")\])?`;

/** Captures the address, and then its resource type. */
export const INSTANCE = String.raw`((?:module\.${STEP}\.)*(?:data\.|ephemeral\.)?([\w-]+)\.${STEP})`;

const PROVIDER_BLOCK = new RegExp(
  String.raw`^\s*with\s+((?:module\.${STEP}\.)*provider\["[\w./-]+"\](?:\.[\w-]+)?),`,
  'm',
);

/** The places where Terraform names an instance, the most exact first. */
const NAMINGS = [
  String.raw`^\s*with\s+${INSTANCE},`,
  String.raw`(?:current\s+state\s+of|applying\s+changes\s+to|expanding\s+the\s+plan\s+for|invalid\s+value\s+for|invalid\s+state\s+for|To\s+work\s+with|schema\s+available\s+for|Resource\s+instance|Error\s+decoding|Resource)\s+"?${INSTANCE}(?![\w.-]*[\w-])`,
].map((pattern) => new RegExp(pattern, 'm'));

const BLOCK = /^\s*on \S.* line \d+, in (resource|data|ephemeral) "([\w-]+)" "([\w-]+)":/m;

/** Where a diagnostic ends: at the next one, or at other output. */
const END =
  /^\s*(?:Warning: |Stack trace from the |panic: |Terraform (?:used|will|planned) |OpenTofu (?:used|will|planned) )/m;

export function errorsIn(log: string): LoggedError[] {
  // Terraform 0.12 and its wrappers have a few errors without the colon.
  const blocks = log.split(/^\s*Error(?:: | (?=(?:locking|loading|refreshing) state))/m).slice(1);
  return blocks.map((block) => {
    const text = block.split(END, 1)[0] as string;
    const squashed = squash(text);
    const call = /\(\*GRPCProvider\)\.(\w+?)(?:call|request)/.exec(squashed)?.[1];
    return { squashed, text, call, isInterrupted: INTERRUPTED.test(text), ...subjectOf(text) };
  });
}

function subjectOf(text: string): Pick<LoggedError, 'address' | 'type'> {
  const provider = PROVIDER_BLOCK.exec(text)?.[1];
  if (provider) return { address: provider, type: undefined };
  const named = NAMINGS.map((pattern) => pattern.exec(text)).find(
    (found, at) => found && (at === 0 || found[2]?.includes('_')),
  );
  if (named) return { address: named[1], type: named[2] };
  const [, mode, type, name] = BLOCK.exec(text) ?? [];
  return { address: type && `${mode === 'resource' ? '' : `${mode}.`}${type}.${name}`, type };
}
