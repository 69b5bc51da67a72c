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
  /** From the state if one was given, else from the log. */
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
  /** The replay that would name the guilty instance. */
  readonly command: string;
}

export interface Explanation {
  /** The best first. */
  readonly matches: readonly ExplainedMatch[];
  readonly log: LogSummary;
  /** Why the state could not be examined. */
  readonly errors?: readonly string[];
}
