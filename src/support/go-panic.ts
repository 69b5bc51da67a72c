// Reads what Go prints when a program panics.

export interface Panic {
  /** The panic's own message, which may quote anything. */
  readonly message: string;
  /** The message of a runtime error, without its numbers. Undefined for one that the program made up. */
  readonly kind: string | undefined;
  /** The panicking goroutine's functions, innermost first, as `package.Function (file.go:12)`. */
  readonly frames: readonly string[];
}

const RUNTIME_ERRORS = [
  /^interface conversion: [\w.*[\]{} /]+ is [\w.*[\]{} /]+, not [\w.*[\]{}/]+( \{\})?/,
  /nil pointer dereference/,
  /(index|slice bounds) out of range/,
  /^assignment to entry in nil map/,
  /^(stack overflow|concurrent map \w+)/,
  /integer divide by zero/,
];

export function parsePanic(output: string): Panic | undefined {
  const found = /\b(?:panic|fatal error): (.*)/.exec(output);
  if (!found) return undefined;
  const message = found[1] as string;
  const goroutine = output.slice(found.index).split(/goroutine \d+.* \[.*\]:/, 2)[1] ?? '';
  const frames = [...goroutine.matchAll(/^\s*(\S+)\([^()\n]*\)\s+\S*?([\w.-]+\.go:\d+)/gm)]
    .map(([, name = '', place]) => `${name.slice(name.replace(/\[.*/, '').lastIndexOf('/') + 1)} (${place})`)
    .filter((frame) => !/^(runtime\.|panic )/.test(frame));
  const kind = RUNTIME_ERRORS.flatMap((pattern) => pattern.exec(message)?.[0] ?? [])[0];
  return { message, kind, frames };
}
