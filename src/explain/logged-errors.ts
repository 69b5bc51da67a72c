// The error diagnostics of a cleaned log.
import { groupBy } from '../support/collections';
import { BOUNDARY } from './clean-log';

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
  /^(Requestcancelled|Plugindidnotrespond|Theterraform-provider-.{1,80}?plugincrashed|Thepluginencounteredanerror|Theplugin6?\.\(\*GRPCProvider\)|(Pluginerror.{0,200}?)?rpcerror:code=(Unavailable|Canceled))/;

const STEP = String.raw`[\w-]+(?:\[(?:\d+|"(?:[^"\\\n]|\\.){0,1000}")\])?`;

/** Captures the address, and then its resource type. */
export const INSTANCE = String.raw`((?:module\.${STEP}\.){0,50}(?:data\.|ephemeral\.)?([\w-]+)\.${STEP})`;

const PROVIDER_BLOCK = new RegExp(
  String.raw`^[ \t]*with\s+((?:module\.${STEP}\.){0,50}provider\["[\w./-]+"\](?:\.[\w-]+)?),`,
  'm',
);

/** The places where Terraform names an instance, the most exact first. */
const NAMINGS = [
  String.raw`^[ \t]*with\s+${INSTANCE},`,
  String.raw`(?:current\s+state\s+of|applying\s+changes\s+to|expanding\s+the\s+plan\s+for|invalid\s+value\s+for|invalid\s+state\s+for|To\s+work\s+with|schema\s+available\s+for|Resource\s+instance|Error\s+decoding|Resource)\s+"?${INSTANCE}(?![\w-]|\.[\w-])`,
  `(?<![^])${INSTANCE}: `, // at the very start of the title
].map((pattern) => new RegExp(pattern, 'm'));

const BLOCK = /^[ \t]*on \S.{0,500} line \d+, in (resource|data|ephemeral) "([\w-]+)" "([\w-]+)":/m;

/** Terraform 0.12 and its wrappers have a few errors without the colon. */
const START =
  /^[ \t]*(?:Error: |Error (?=(?:locking|loading|refreshing) state)|(?=Failed to (?:unlock|load) state: ))/m;

/** Where a diagnostic ends, unless the next one comes first. */
const END = new RegExp(
  String.raw`^[ \t]*(?:${BOUNDARY}|Warning: |Stack trace from the |panic: |(?:Terraform|OpenTofu) (?:used|will|planned) )`,
  'm',
);

/** How an excerpt can begin that has lost the title of its first error. */
const UNTITLED =
  /^[ \t]*(?:with \S.{0,1000},\s+on \S|Lock Info:|The plugin encountered an error|The plugin6?\.\(\*GRPCProvider\))/m;

/** A runner's or a wrapper's remark that the command failed. */
const EXIT_NOTICE =
  /^(Processcompletedwithexitcode|(Terraform|OpenTofu)exitedwithcode|Theprocess'.{1,300}'failedwithexitcode|exitstatus\d)/;

/** A debug log of Terraform 0.12 or 0.13 names its own step in place of the call. */
const FAILED_STEP = /eval: \*terraform\.[eE]val(\w+), err: (rpc error: code = (?:Unavailable|Canceled))/g;
const CALLS_OF_STEPS = new Map([
  ['ConfigProvider', 'Configure'],
  ['Refresh', 'ReadResource'],
  ['ReadData', 'ReadDataSource'],
  ['ReadDataRefresh', 'ReadDataSource'],
  ['Diff', 'PlanResourceChange'],
  ['ApplyPost', 'ApplyResourceChange'],
]);

export function errorsIn(log: string): LoggedError[] {
  const [head = '', ...titled] = `\n${log}`.split(START);
  const errors = [...untitledIn(head), ...titled]
    .map((block) => errorOf(block.split(END, 1)[0] as string))
    .filter(({ squashed }) => !EXIT_NOTICE.test(squashed));
  // Terragrunt repeats each error in its summary.
  const distinct = [...groupBy(errors, ({ squashed }) => squashed).values()].map(([first]) => first);
  const steps = [...log.matchAll(FAILED_STEP)].map(([, step = '', text = '']) => ({
    ...errorOf(text),
    call: CALLS_OF_STEPS.get(step),
  }));
  return [...distinct, ...steps];
}

function untitledIn(head: string): string[] {
  const start = head.search(UNTITLED);
  return start < 0 || head.slice(0, start).includes('Warning: ') ? [] : [head.slice(start)];
}

function errorOf(text: string): LoggedError {
  const squashed = squash(text);
  const call = /\(\*GRPCProvider\)\.(\w+?)(?:call|request|method|:)/.exec(squashed)?.[1];
  const isUntitled = /^\s*with /.test(text);
  const isInterrupted = INTERRUPTED.test(squashed) || (isUntitled && call !== undefined);
  return { squashed, text, call, isInterrupted, ...subjectOf(text) };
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
