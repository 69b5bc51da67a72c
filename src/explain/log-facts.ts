// What a cleaned log shows, whether or not any rule knows it.

import { groupBy, unique } from '../support/collections';
import { type Panic, parsePanic } from '../support/go-panic';
import { parseVersion, type Version } from '../terraform/version';
import { errorsIn, type LoggedError, squash } from './logged-errors';
import { type Replacement, replacementsIn } from './replacements';

export interface LogFacts {
  /** Lines are wrapped anywhere, so texts are compared without white space. */
  readonly squashed: string;
  /** The types of the providers that crashed. */
  readonly crashed: readonly string[];
  /** The types of all providers that the log names, with the last version given for each. */
  readonly providers: ReadonlyMap<string, Version | undefined>;
  readonly errors: readonly LoggedError[];
  /** The calls that were under way when a provider died. At most a few of them are guilty. */
  readonly interrupted: readonly LoggedError[];
  readonly crashes: readonly Crash[];
  readonly replacements: readonly Replacement[];
}

export interface Crash {
  /** Its type, if the log says whose stack this is. */
  readonly provider: string | undefined;
  readonly panic: Panic;
}

const VERSION = String.raw`(\d+\.\d+\.\d+(?:-[a-z]+[\d.]*\d)?)`;
const INSTALLED = new RegExp(
  String.raw`(?:Installing|Installed|Using(?: previously-installed)?) \S+/([a-z\d-]+) v${VERSION}`,
  'g',
);
const EXECUTABLE = new RegExp(String.raw`terraform-provider-([a-z\d]+(?:-[a-z\d]+)*)(?:_v${VERSION})?`, 'g');
const ADDRESS = /provider\["[^"\]]*\/([a-z\d-]+)"\]/g;

export function factsOf(log: string): LogFacts {
  const squashed = squash(log);
  const providers = new Map<string, Version | undefined>();
  const crashes = [
    ...squashed.matchAll(
      /Stacktracefromthe(terraform-provider-.{1,80}?)plugin:|The(terraform-provider-.{1,80}?)plugincrashed/g,
    ),
  ]
    .map(([, header, footer]) => header ?? footer)
    .join(' ');
  for (const [text, pattern] of [
    [log, ADDRESS],
    [log, INSTALLED],
    [log, EXECUTABLE],
    [crashes, EXECUTABLE],
  ] as const) {
    for (const [, type = '', version] of text.matchAll(pattern))
      providers.set(type, (version && parseVersion(version)) || providers.get(type));
  }
  const logged = errorsIn(log);
  return {
    squashed,
    crashed: unique([...crashes.matchAll(EXECUTABLE)].map(([, type]) => type as string)),
    providers,
    errors: logged.filter(({ isInterrupted }) => !isInterrupted),
    interrupted: logged.filter(({ isInterrupted }) => isInterrupted),
    crashes: crashesIn(log),
    replacements: replacementsIn(log),
  };
}

/** Terraform prints a provider's stack once more at the end, so equal panics are one crash. */
function crashesIn(log: string): Crash[] {
  const parts = log.split(
    /(?=Stack trace from the\s)|(?<!plugin:\s{0,20})(?=^[ \t]*(?:panic|fatal error): (?!.*\[recovered))/m,
  );
  const crashes = parts.flatMap((part): Crash[] => {
    const panic = parsePanic(part);
    const header = /^Stacktracefromthe(.{1,100}?)plugin:/.exec(squash(part.slice(0, 300)))?.[1] ?? '';
    const provider = [...header.matchAll(EXECUTABLE)][0]?.[1];
    return panic && (provider || panic.frames.length > 0 || /^\s*panic: /.test(part)) ? [{ provider, panic }] : [];
  });
  const alike = groupBy(crashes, ({ panic }) => `${panic.kind} ${panic.frames[0]}`);
  return [...alike.values()].map((same) => same.find(({ provider }) => provider) ?? same[0]);
}
