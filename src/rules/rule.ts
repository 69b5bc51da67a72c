// The contract of every rule, whether it is written in YAML or in TypeScript.
import type { ConfigurationFiles, ConfiguredResource } from '../evidence/configuration/model';
import type { Evidence, PlannedChange } from '../evidence/evidence';
import type { Location } from '../evidence/location';
import type { Edit } from '../state/edits';
import type { Instance, Resource, State } from '../state/model';
import type { Path } from '../support/json';
import type { Provider } from '../terraform/provider-address';
import type { Version } from '../terraform/version';
import type { VersionRange } from './ranges';

export type Effect = 'panic' | 'error' | 'replace' | 'loss';
export type Basis = 'reproduced' | 'source' | 'reported';
export type Safety = 'safe' | 'unsafe';

/** A side of the bump's merge. */
export type Timing = 'before' | 'after';

/** How sure the trigger makes the harm at an affected version: an error, a warning, or only a note. */
export type Certainty = 'certain' | 'likely' | 'possible';

/** What a rule is about, and so what runs it: the file itself, a provider's known fault, replay, or a plan. */
export type RuleKind = 'core' | 'provider' | 'replay' | 'plan';

export interface RuleInfo {
  /** `<provider type>/<slug>`, or `<kind>/<slug>` for the other kinds. Never changes. */
  readonly id: string;
  readonly kind: RuleKind;
  readonly title: string;
  /** `namespace/type` of each provider. Empty for a rule about the file itself. */
  readonly providers: readonly string[];
  /** Absent: every type. */
  readonly types?: readonly string[];
  /** Default `managed`. Core rules see both. */
  readonly mode?: 'managed' | 'data';
  /** In rising order. For a core rule, versions of Terraform. Absent: the version does not matter. */
  readonly versions?: readonly VersionRange[];
  /** A release whose upgrader cures the fault when a state passes through it. */
  readonly via?: string;
  readonly effect: Effect;
  /** Healthy states hold the trigger too, so it means little while the version is unknown. */
  readonly ordinary?: boolean;
  /** `fix` can cure it with the instance's earlier self from the state's history. */
  readonly hasRollback?: boolean;
  /** What a bump could not be judged by, if the rule fires. It is then no excuse that it also fired before the bump. */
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

/** Sees the subjects of the rule's provider and types: stored ones first, then planned, then configured. */
export interface Visitor {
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
  /** These stand in for the rule's own, and should be the same for all findings of one kind. */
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
  /** Apply to the finding's subject. */
  readonly edits: readonly Edit[];
}
