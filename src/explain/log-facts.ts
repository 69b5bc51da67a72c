// What a cleaned log shows, whether or not any rule knows it.

import { unique } from '../support/collections';
import { parseVersion, type Version } from '../terraform/version';
import { type Crash, crashesIn, EXECUTABLE, VERSION } from './crashes';
import { errorsIn, INSTANCE, type LoggedError, squash } from './logged-errors';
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
  /** The instances whose change an apply began and did not finish. */
  readonly unfinished: ReadonlySet<string>;
  readonly crashes: readonly Crash[];
  readonly replacements: readonly Replacement[];
}

/** The places that name a provider. Each captures its type, and then its version. */
const PROVIDER_NAMINGS = [
  String.raw`provider\["[^"\]]*/([a-z\d-]+)"\]`,
  String.raw`(?:Installing|Installed|Using(?: previously-installed)?|\+ provider) \S+/([a-z\d-]+) v${VERSION}`,
  EXECUTABLE,
].map((pattern) => new RegExp(pattern, 'g'));

const PROGRESS = new RegExp(
  String.raw`^[ \t]*${INSTANCE}: (?:(Creating|Modifying|Destroying|Still (?:creating|modifying|destroying))\.\.\.|\w+ complete)`,
  'gm',
);

export function factsOf(log: string): LogFacts {
  const providers = new Map<string, Version | undefined>();
  for (const pattern of PROVIDER_NAMINGS) {
    for (const [, type = '', version] of log.matchAll(pattern))
      providers.set(type, (version && parseVersion(version)) || providers.get(type));
  }
  const crashes = crashesIn(log);
  for (const { provider, version } of crashes)
    if (provider) providers.set(provider, version ?? providers.get(provider));
  const logged = errorsIn(log);
  return {
    squashed: squash(log),
    crashed: unique(crashes.flatMap(({ provider }) => provider ?? [])),
    providers,
    errors: logged.filter(({ isInterrupted }) => !isInterrupted),
    interrupted: logged.filter(({ isInterrupted }) => isInterrupted),
    unfinished: unfinishedIn(log),
    crashes,
    replacements: replacementsIn(log),
  };
}

function unfinishedIn(log: string): Set<string> {
  const unfinished = new Set<string>();
  for (const [, address = '', , begun] of log.matchAll(PROGRESS)) {
    if (begun) unfinished.add(address);
    else unfinished.delete(address);
  }
  return unfinished;
}
