// Reads what Go prints when a program panics.

export interface Panic {
  /** The panic's own message, which may quote anything. */
  readonly message: string;
  /** The message of a runtime error, without its numbers. Undefined for one that the program made up. */
  readonly kind: string | undefined;
  /** The panicking goroutine's functions, as `package.Function (file.go:12)`, from the provider's own innermost one. */
  readonly frames: readonly string[];
  /** The call of the plugin protocol that was under way, if the stack shows it. */
  readonly call: string | undefined;
  /** It was Terraform or OpenTofu itself that panicked. */
  readonly isCli: boolean;
}

const RUNTIME_ERRORS = [
  /^interface conversion: [\w.*[\]{} /]+ is [\w.*[\]{} /]+, not [\w.*[\]{}/]+( \{\})?/,
  /nil pointer dereference/,
  /(index|slice bounds) out of range/,
  /^assignment to entry in nil map/,
  /^(stack overflow|concurrent map \w+)/,
  /integer divide by zero/,
];

const CALL =
  /(?:_Provider_|\(\*(?:GRPCProvider|GRPCProviderServer|RawProviderServer|[sS]erver|muxServer)\)\.)((?:Read|Plan|Apply|Upgrade|Validate|Import|Move|Open|Call|Configure|Prepare|Get)[A-Za-z]*)/;
const CLI_FRAME = /\/(?:terraform|opentofu)\/(?:internal\/)?(?:terraform|tofu|dag|command|backend|plugin6?|states)\b/;
const SERVER_FRAME = /grpc\.\(\*Server\)|\/helper\/|terraform-plugin-|terraform-provider-/;
const PROVIDER_FRAME = /terraform-provider-(?!.*\/vendor\/)|^main\./;
/** These only pass on another function's failure, as a panic. */
const MUST_HELPER = /\.[mM]ust\w*(\[.*\])?$/;

export function parsePanic(output: string): Panic | undefined {
  const found = /\b(?:panic|fatal error): (.*)/.exec(output);
  if (!found) return undefined;
  const message = found[1] as string;
  const goroutine = output.slice(found.index).split(/goroutine \d+.* \[.*\]:/, 2)[1] ?? '';
  const stack = [...goroutine.matchAll(/^\s*(\S+)\([^()\n]*\)\s+\S*?([\w.-]+\.go:\d+)/gm)]
    .map(([, name = '', place]) => ({ name, place }))
    .filter(({ name }) => !/^(runtime\.|panic$)/.test(name) && !MUST_HELPER.test(name));
  const firstOwn = stack.findIndex(({ name }) => PROVIDER_FRAME.test(name));
  const isCli = stack.some(({ name }) => CLI_FRAME.test(name)) && !stack.some(({ name }) => SERVER_FRAME.test(name));
  return {
    message,
    kind: RUNTIME_ERRORS.flatMap((pattern) => pattern.exec(message)?.[0] ?? [])[0],
    frames: stack
      .slice(isCli ? 0 : Math.max(0, firstOwn))
      .map(({ name, place }) => `${name.slice(name.replace(/\[.*/, '').lastIndexOf('/') + 1)} (${place})`),
    // The outermost one: a provider's own upgrade may, for one, plan or read.
    call: stack.flatMap(({ name }) => CALL.exec(name)?.[1] ?? []).at(-1),
    isCli,
  };
}
