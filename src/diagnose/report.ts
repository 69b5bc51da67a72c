// The report, as the library returns it and schemas/report.schema.json describes it.
import type { Location } from '../evidence/location';
import type { Shard } from '../roots/selection';
import type { TargetIdentity } from '../roots/target';
import type { RuleKind, Safety, Timing } from '../rules/rule';
import type { Path } from '../support/json';

export const SEVERITIES = ['info', 'warning', 'error'] as const;
export type Severity = (typeof SEVERITIES)[number];

export const isAtLeast = (severity: Severity, threshold: Severity): boolean =>
  SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(threshold);

export interface Finding {
  readonly rule: string;
  /** The kind of the rule. Absent in the reports of release 0.1. */
  readonly kind?: RuleKind;
  readonly title: string;
  readonly severity: Severity;
  /** As Terraform prints it. Empty for a fault of the whole file. */
  readonly address: string;
  readonly deposed?: string;
  readonly path: Path;
  readonly detail?: string;
  readonly message: string;
  readonly advice: string;
  /** Commands or HCL to paste. */
  readonly snippet?: string;
  readonly link?: string;
  /** A rule found it, and replay through the real provider failed in the same way. */
  readonly confirmed?: boolean;
  /** Only on request: all that the provider said, which may quote secrets. */
  readonly providerOutput?: string;
  /** The line that a CI annotation should point at, relative to the repository. */
  readonly location?: Location;
  readonly fingerprint?: string;
  readonly fix: Fix | null;
}

export interface Fix {
  readonly safety: Safety;
  readonly summary: string;
  readonly risk?: string;
  /** On which side of the bump's merge to make the patch. Absent means before. */
  readonly when?: Timing;
  /** Before and after, with stored values hidden. */
  readonly preview?: readonly string[];
}

export interface ReplayCoverage {
  readonly replayed: number;
  /** Reported as failing without being run, because others like them panicked. */
  readonly inferred: number;
  readonly notReplayed: readonly { readonly address: string; readonly reason: string }[];
  /** Whether the system let us take the provider's network away. */
  readonly networkCut: boolean;
}

export interface ProviderCoverage {
  readonly provider: string;
  readonly version: string | null;
  readonly versionFrom: 'option' | 'lock file' | 'constraint' | null;
  readonly instances: number;
  readonly rules: number;
  readonly replay?: ReplayCoverage;
}

/** Part of a root that a forecast or a plan left out. */
export interface NotPlanned {
  /** A clause, such as "the variable size has no value". */
  readonly reason: string;
  /** A sentence that says how to cover it. */
  readonly remedy: string;
  /** Empty if the whole root is affected. */
  readonly addresses: readonly string[];
}

export interface Coverage {
  readonly instances: number;
  readonly replayed: number;
  /** Only after a forecast or a plan. */
  readonly planned?: number;
  readonly plannedBy?: 'forecast' | 'plan';
  readonly notPlanned?: readonly NotPlanned[];
  readonly providers: readonly ProviderCoverage[];
  readonly workspacesNotExamined?: readonly string[];
  /** What `--require-coverage` fails on. */
  readonly gaps: readonly string[];
}

/** What the known faults of this state mean for upgrading one provider. */
export interface WayThrough {
  readonly provider: string;
  readonly version: string | null;
  readonly avoid: readonly { readonly versions: string; readonly rules: readonly string[] }[];
  /** The first release, from the version judged on, that is clear of them. Null if none is known. */
  readonly nearestClear: string | null;
  /** Each fault at the version judged has a patch. */
  readonly patchable?: boolean;
  /** Releases to apply once before going further. */
  readonly passThrough: readonly string[];
}

/** At the depth examined: `review` has warnings, `blocked` has errors, and `unknown` was not examined whole. */
export type Verdict = 'clear' | 'review' | 'blocked' | 'unknown';

/** What `--find-release` found for a provider whose version is not clear. */
export interface ReleaseSearch {
  readonly provider: string;
  /** The one judged. */
  readonly version: string;
  readonly nearestClear: string | null;
  /** In order of version. */
  readonly tried: readonly { readonly version: string; readonly outcome: 'clear' | 'failing' | 'unknown' }[];
  /** The most releases that are tried, and so downloaded. */
  readonly limit: number;
  /** No release that was left untried could be a better answer. */
  readonly isExhaustive: boolean;
  readonly error?: string;
}

export interface Step {
  /** Before or after the merge of the bump. */
  readonly when: 'before' | 'after';
  readonly text: string;
  /** Ready to paste, in the directory where tfdoctor was run. */
  readonly command?: string;
}

export interface TargetReport extends TargetIdentity {
  readonly lineage?: string;
  readonly serial?: string;
  /** The root has never been applied. */
  readonly noState?: boolean;
  readonly error?: string;
  /** Whether the patches in `patched` were written. */
  readonly written?: boolean;
  /** Only after a write. */
  readonly backup?: string;
  /** Only after a write: the command that undoes it. */
  readonly undo?: string;
  readonly verdict: Verdict;
  /** In order. Empty for a root that is clear. */
  readonly steps: readonly Step[];
  readonly coverage: Coverage;
  readonly findings: readonly Finding[];
  /** The findings that `fix` patched, or would patch in a dry run. */
  readonly patched?: readonly Finding[];
  /** How many findings were left out, and why. */
  readonly suppressed?: { readonly ignored?: number; readonly baseline?: number; readonly beforeBump?: number };
  readonly wayThrough: readonly WayThrough[];
  readonly releaseSearches?: readonly ReleaseSearch[];
  /** Gathered into the report's own `notices` before it is returned. */
  readonly notices?: readonly string[];
}

export interface Report {
  readonly reportVersion: 1;
  readonly targets: readonly TargetReport[];
  /** Faults of the run that belong to no one target. */
  readonly errors?: readonly string[];
  /** Stale ignores, recoveries and the like. They do not change the exit status. */
  readonly notices?: readonly string[];
  /** How many directories `exclude` left out. */
  readonly excluded?: number;
  /** The share of the roots that this report is of. */
  readonly shard?: Shard;
}
