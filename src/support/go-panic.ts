// Reads what Go prints when a program panics.

export interface Stack {
  /**
   * The panicking goroutine's functions, as `package.Function (file.go:12)`. The list starts at the innermost function
   * that belongs to the provider.
   */
  readonly frames: readonly string[];
  /** The call of the plugin protocol that was under way, if the stack shows it. */
  readonly call: string | undefined;
  /** It was Terraform or OpenTofu itself that panicked. */
  readonly isCli: boolean;
}

export interface Panic extends Stack {
  /** The panic's own message, which may quote anything. */
  readonly message: string;
  /** The message of a Go runtime error, without its numbers. Undefined if the program called `panic` itself. */
  readonly kind: string | undefined;
}

const RUNTIME_ERRORS = [
  /^interface conversion: [\w.*[\]{} /]{1,200} is [\w.*[\]{} /]{1,200}, not [\w.*[\]{}/]{1,200}( \{\})?/,
  /nil pointer dereference/,
  /(index|slice bounds) out of range/,
  /^assignment to entry in nil map/,
  /^concurrent map (writes|(read|iteration) and map write)/,
  /^(send on|close of) (closed|nil) channel/,
  /^stack overflow/,
  /(?<=^(runtime: )?)out of memory/,
  /integer divide by zero/,
];

const CALL =
  /(?:_Provider_|\(\*(?:GRPCProvider|GRPCProviderServer|RawProviderServer|[sS]erver|muxServer)\)\.)((?:Read|Plan|Apply|Upgrade|Validate|Import|Move|Open|Call|Configure|Prepare)[A-Za-z]*|Get(?:Provider|ResourceIdentity)?Schemas?)/;
const CLI_FRAME = /\/(?:terraform|opentofu)\/(?:internal|terraform|dag|command|backend|plugin|states)\b/;
const SERVER_FRAME = /grpc\.\(\*Server\)|\/helper\/|terraform-plugin-|terraform-provider-/;
const GOROUTINE = /goroutine \d+ [^[\n]{0,80}\[([^\n]{1,80}?)\]:/;
const RUNTIME_FRAME = /^(runtime[./]|internal\/)/;
/** `Must…` helpers only turn another function's error into a panic, so they are not the cause. */
const MUST_HELPER = /\.[mM]ust\w*(\[\.\.\.\])?$/;

export function parsePanic(output: string): Panic | undefined {
  const found = /\b(?:panic|fatal error): (.*)/.exec(output);
  if (!found) return undefined;
  const message = found[1] as string;
  const [, , goroutine = ''] = output.slice(found.index).split(GOROUTINE, 3);
  return { message, kind: kindOfPanic(message), ...stackOf(goroutine) };
}

export const kindOfPanic = (message: string): string | undefined =>
  RUNTIME_ERRORS.flatMap((pattern) => pattern.exec(message)?.[0] ?? [])[0];

/** Parses a trace whose start has been cut off. A goroutine that is only waiting did not panic, and is skipped. */
export function parseHeadlessStack(output: string): Stack {
  const [start = '', state, goroutine = ''] = output.split(GOROUTINE, 3);
  const first = stackOf(start);
  return first.frames.length === 0 && state?.startsWith('running') ? stackOf(goroutine) : first;
}

function stackOf(goroutine: string): Stack {
  const all = functionsIn(goroutine);
  // The frames above `panic` only handled it or raised it again.
  const stack = all
    .slice(all.findLastIndex(({ name }) => name === 'panic') + 1)
    .filter(({ name }) => !RUNTIME_FRAME.test(name) && !MUST_HELPER.test(name));
  const firstOwn = stack.findIndex(({ name }) => isProviders(name));
  const isCli = stack.some(({ name }) => CLI_FRAME.test(name)) && !stack.some(({ name }) => SERVER_FRAME.test(name));
  return {
    frames: stack
      .slice(isCli ? 0 : Math.max(0, firstOwn))
      .map(({ name, place }) => `${name.slice(name.replace(/\[.*/, '').lastIndexOf('/') + 1)} (${place})`),
    // Take the outermost call, because an upgrade may itself plan or read.
    call: stack.flatMap(({ name }) => CALL.exec(name)?.[1] ?? []).at(-1),
    isCli,
  };
}

const isProviders = (name: string): boolean =>
  name.startsWith('main.') || (name.includes('terraform-provider-') && !name.includes('/vendor/'));

/** Each function takes two lines: its name with the arguments, and its place. */
function functionsIn(goroutine: string): { name: string; place: string }[] {
  const lines = goroutine.split('\n').flatMap((line) => line.trim() || []);
  return lines.flatMap((line, at) => {
    const name = /^(\S{1,400})\([^()]*\)$/.exec(line)?.[1];
    const place = name && /(?:^|[/\\])([\w.-]{1,200}\.go:\d+)/.exec(lines[at + 1] ?? '')?.[1];
    return name && place ? { name, place } : [];
  });
}
