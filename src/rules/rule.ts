// The contract of every rule, whether it is written in YAML or in TypeScript.
import type { ConfigurationFiles, ConfiguredResource } from '../evidence/configuration/model';
import type { Evidence, PlannedChange } from '../evidence/evidence';
import type { Location } from '../evidence/location';
import type { Edit } from '../state/edits';
import type { Instance, Resource, ResourceKind, State } from '../state/model';
import type { Path } from '../support/json';
import type { Provider } from '../terraform/provider-address';
import type { Version } from '../terraform/version';
import type { VersionRange } from './ranges';

export type Effect = 'panic' | 'error' | 'replace' | 'loss';
export type Basis = 'reproduced' | 'source' | 'reported';
export type Safety = 'safe' | 'unsafe';

/** Before or after the bump is merged. */
export type Timing = 'before' | 'after';

/** How sure the harm is at an affected version. The three values give an error, a warning and a note. */
export type Certainty = 'certain' | 'likely' | 'possible';

/** What a rule is about: the state file itself, a provider's known fault, a result of replay, or a result of a plan. */
export type RuleKind = 'core' | 'provider' | 'replay' | 'plan';

export interface RuleInfo {
  /** `<provider type>/<slug>`, or `<kind>/<slug>` for the other kinds. Never changes. */
  readonly id: string;
  readonly kind: RuleKind;
  readonly title: string;
  /** `namespace/type` of each provider. Empty for a rule about the file itself. */
  readonly providers: readonly string[];
  /** The default is every type. */
  readonly types?: readonly string[];
  /** Default `managed`. Core rules see both. */
  readonly mode?: 'managed' | 'data';
  /** In rising order. For a core rule these are versions of Terraform. Without any, the rule holds at every version. */
  readonly versions?: readonly VersionRange[];
  /** A release whose upgrader cures the fault when a state passes through it. */
  readonly via?: string;
  readonly effect: Effect;
  /** When the run fails. `explain` goes by it if the log does not say. */
  readonly phase?: 'load' | 'upgrade' | 'refresh' | 'plan' | 'apply';
  /** Healthy states match the rule too, so a finding is only a note while the version is unknown. */
  readonly ordinary?: boolean;
  /** `fix` can cure it with an earlier version of the instance from the state's history. */
  readonly hasRollback?: boolean;
  /** What could not be judged if the rule fires. Such a finding is reported even if it was there before the bump. */
  readonly leavesUnjudged?: 'version' | 'configuration';
  /** What is stored and what it causes. */
  readonly message: string;
  /** What to do. "Use the fixed release" is put in front of it automatically. */
  readonly advice: string;
  /** For `explain`: a log matches if it holds every text of one inner list. */
  readonly signatures?: readonly (readonly string[])[];
  readonly evidence: { readonly basis: Basis; readonly note: string; readonly links: readonly string[] };
}

export interface Rule extends RuleInfo {
  /** Whether to parse the configuration for this rule. Without that, its `configured` visitor may see nothing. */
  needsConfiguration?(state: State, evidence: Evidence, files: ConfigurationFiles): boolean;
  /** Called once for each state and provider. Rules do no I/O. */
  create(context: RuleContext): Visitor;
}

export interface RuleContext {
  readonly state: State;
  readonly evidence: Evidence;
  /** Undefined for a core rule. */
  readonly provider: Provider | undefined;
  /** The version judged. */
  readonly version: Version | undefined;
  versionOf(provider: Provider): Version | undefined;
  report(draft: FindingDraft): void;
}

/**
 * Visits the subjects of the rule's provider and types: first the stored ones, then the planned, then the configured.
 */
export interface Visitor {
  /** Stored resources and instances are visited only if this accepts their kind. Default: all are. */
  concerns?(kind: ResourceKind): boolean;
  resource?(resource: Resource): void;
  instance?(instance: Instance): void;
  change?(change: PlannedChange): void;
  configured?(resource: ConfiguredResource): void;
  end?(): void;
}

export type Subject = Instance | Resource | PlannedChange | ConfiguredResource;

/** What a rule found. No text in it may hold a stored value, unless it is harmless and not marked sensitive. */
export interface FindingDraft {
  /** Absent for a finding about the whole file. */
  readonly subject?: Subject;
  /** The attribute at fault. */
  readonly path?: Path;
  /** Default `certain`. */
  readonly certainty?: Certainty;
  /** A few words about this subject, printed beside its address. */
  readonly detail?: string;
  /**
   * These override the rule's own. Keep them the same for all findings of one kind, so that the report can group them.
   */
  readonly message?: string;
  readonly advice?: string;
  readonly effect?: Effect;
  readonly versions?: readonly VersionRange[];
  readonly link?: string;
  /** Commands or HCL to paste. */
  readonly snippet?: string;
  /** For a core rule's finding that concerns a provider and has no subject. */
  readonly provider?: Provider;
  readonly location?: Location;
  readonly patch?: Patch;
}

export interface Patch {
  readonly safety: Safety;
  readonly summary: string;
  /** What could go wrong. An unsafe patch must say. */
  readonly risk?: string;
  /**
   * When to make the patch. The default is `before`. It is `after` if the old version cannot read the result,
   * or would undo it on its next apply.
   */
  readonly when?: Timing;
  /** The edits to make to the finding's subject. */
  readonly edits: readonly Edit[];
}
