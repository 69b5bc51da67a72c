// What `explain` returns.

export interface ExplainedMatch {
  readonly rule: string;
  readonly title: string;
  readonly provider: string | null;
  /** As the log gives it. */
  readonly version: string | null;
  readonly message: string;
  readonly advice: string;
  readonly link?: string;
  /** Those that the log blames, and those that the state shows to have the fault. */
  readonly addresses: readonly string[];
}

/** What the log shows. It holds none of the log's free text, which may quote secrets. */
export interface LogSummary {
  readonly crashed: readonly { readonly provider: string; readonly version: string | null }[];
  readonly panic: { readonly kind: string | null; readonly frames: readonly string[] } | null;
  readonly errors: number;
  readonly addresses: readonly string[];
  /** Instances that were only under way when the provider died. */
  readonly bystanders: number;
  /** The command to run next. */
  readonly command: string;
}

export type Phase =
  'init' | 'lock' | 'load' | 'validate' | 'configure' | 'upgrade' | 'refresh' | 'plan' | 'apply' | 'unknown';

/** One failure in a log, whether or not a rule knows it. */
export interface Problem {
  readonly phase: Phase;
  /** In our own words. */
  readonly summary: string;
  /** The instances that can be guilty, a resource, or `provider["…"]` for a provider block. */
  readonly addresses: readonly string[];
  readonly frames?: readonly string[];
  /** The attributes that force a replacement. */
  readonly attributes?: readonly string[];
  /** The next step, in a sentence or two. */
  readonly next: string;
}

export interface Explanation {
  readonly problems: readonly Problem[];
  /** The best match comes first. */
  readonly matches: readonly ExplainedMatch[];
  readonly log: LogSummary;
  /** Why the state could not be examined. */
  readonly errors?: readonly string[];
}
