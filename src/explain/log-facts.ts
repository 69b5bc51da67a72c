// What a cleaned log shows, whether or not any rule knows it.

import { unique } from '../support/collections';
import { type Panic, parsePanic } from '../support/go-panic';
import { parseVersion, type Version } from '../terraform/version';

/** Instances that were under way when the provider died. They say nothing about the cause. */
const BYSTANDER =
  /^\s*(Request cancelled|Plugin did not respond|Plugin error|rpc error: code = (Unavailable|Canceled)|The terraform-provider-\S+ plugin crashed)/;

export interface LoggedError {
  /** Without white space. It may quote secrets, so it is for matching only. */
  readonly squashed: string;
  readonly address: string | undefined;
  readonly type: string | undefined;
}

export interface LogFacts {
  /** Lines are wrapped anywhere, so texts are compared without white space. */
  readonly squashed: string;
  /** The types of the providers that crashed. */
  readonly crashed: readonly string[];
  /** The types of all providers that the log names, with the last version given for each. */
  readonly providers: ReadonlyMap<string, Version | undefined>;
  readonly errors: readonly LoggedError[];
  readonly bystanders: number;
  readonly panic: Panic | undefined;
}

export const squash = (text: string): string => text.replace(/\s+/g, '');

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
  const blocks = log.split(/^\s*Error: /m).slice(1);
  const guilty = blocks.filter((block) => !BYSTANDER.test(block));
  return {
    squashed,
    crashed: unique([...crashes.matchAll(EXECUTABLE)].map(([, type]) => type as string)),
    providers,
    errors: guilty.map(errorOf),
    bystanders: blocks.filter((block) => BYSTANDER.test(block) && /^\s*with /m.test(block)).length,
    panic: parsePanic(log),
  };
}

const STEP = String.raw`[\w-]+(?:\[(?:\d+|"(?:[^"\\\n]|\\.)*")\])?`;
const WITH = new RegExp(String.raw`^\s*with\s+((?:module\.${STEP}\.)*(?:data\.)?([\w-]+)\.${STEP}),`, 'm');

function errorOf(block: string): LoggedError {
  const [, address, type] = WITH.exec(block) ?? [];
  return { squashed: squash(block), address, type };
}
