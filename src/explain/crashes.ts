// The crashes in a cleaned log.
import { groupBy } from '../support/collections';
import { kindOfPanic, type Panic, parseHeadlessStack, parsePanic } from '../support/go-panic';
import { parseVersion, type Version } from '../terraform/version';
import { squash } from './logged-errors';

export interface Crash {
  /** Its type, if the log says whose stack this is. */
  readonly provider: string | undefined;
  readonly version: Version | undefined;
  readonly panic: Panic;
}

export const VERSION = String.raw`(\d+\.\d+\.\d+(?:-[a-z]+[\d.]*\d)?)`;

/** Captures the provider's type, and then its version. */
export const EXECUTABLE = String.raw`terraform-provider-([a-z\d](?:-?[a-z\d]){0,60})(?:_v${VERSION})?`;

/** Each crash lists its suspects, so without a limit a hostile log could square the size of the answer. */
const MOST_CRASHES = 50;

const HEADING = /^[ \t]*(?:Stack trace from the(?:\s|$)|!{5,} (?:TERRAFORM|OPENTOFU) CRASH)/;
const PANIC = /^[ \t]*(?:panic|fatal error): /;
const GO_START = /^[ \t]*(?:panic: |runtime stack:)/m;
const OWNER = new RegExp(`^Stacktracefromthe${EXECUTABLE}`);
const LAST_WORD = /The(terraform-provider-.{1,80}?)plugincrashed/;

export function crashesIn(log: string): Crash[] {
  const all = tracesIn(log).flatMap((trace) => crashOf(trace) ?? []);
  // Drop a heading that has no stack. Terraform 0.12 prints its own heading for a provider's panic too.
  const telling = all.filter(({ provider, panic }) => provider || panic.frames.length > 0 || panic.message);
  // Terraform prints a provider's stack once more at the end, so equal panics are one crash.
  const alike = groupBy(telling.length > 0 ? telling : all, ({ provider, panic }) =>
    panic.frames.length > 0 ? `${panic.kind} ${panic.frames[0]} ${panic.call}` : `${panic.kind} ${provider}`,
  );
  return [...alike.values()].slice(0, MOST_CRASHES).map((same) => same.find(({ provider }) => provider) ?? same[0]);
}

/** A trace starts at a heading or a panic. A panic that comes before any goroutine belongs to what came before it. */
function tracesIn(log: string): string[] {
  const traces: string[][] = [[]];
  let awaitsStack = false;
  for (const line of log.split('\n')) {
    if (HEADING.test(line) || (PANIC.test(line) && !awaitsStack)) {
      traces.push([]);
      awaitsStack = true;
    } else if (/^\s*(?:goroutine \d|Error: )/.test(line)) awaitsStack = false;
    traces.at(-1)?.push(line);
  }
  return traces.map((lines) => lines.join('\n'));
}

function crashOf(trace: string): Crash | undefined {
  const squashed = squash(trace);
  const [, provider, version] =
    OWNER.exec(squashed.replace(/plugin:.*/, '')) ??
    new RegExp(EXECUTABLE).exec(LAST_WORD.exec(squashed)?.[1] ?? '') ??
    [];
  const panic = parsePanic(trace) ?? headlessPanic(trace);
  // A compiler can say "fatal error" too.
  const isCrash = provider || panic.frames.length > 0 || panic.kind || HEADING.test(trace) || GO_START.test(trace);
  if (!isCrash) return undefined;
  return { provider, version: version ? parseVersion(version) : undefined, panic };
}

/** Under its own banner, an older Terraform prints the message without "panic:". */
function headlessPanic(trace: string): Panic {
  const message =
    (HEADING.test(trace) && /^[ \t]*((?:runtime error|interface conversion): .*)/m.exec(trace)?.[1]) || '';
  return { message, kind: kindOfPanic(message), ...parseHeadlessStack(trace) };
}
