// Everything beside the state that a rule may consult.

import type { Json, Path } from '../support/json';
import type { Provider } from '../terraform/provider-address';
import type { Version } from '../terraform/version';
import type { Configuration } from './configuration/model';
import type { Location } from './location';

export interface LockedProvider {
  readonly provider: Provider;
  readonly version: Version;
  readonly hashes: readonly string[];
  /** The `version` line, which is what a bump edits. */
  readonly location: Location;
}

/** A provider that the configuration's constraints allow only one version of. */
export type PinnedProvider = Omit<LockedProvider, 'hashes'>;

export interface PlannedChange {
  readonly address: string;
  readonly provider: Provider;
  readonly type: string;
  /** `['update']`, `['delete', 'create']` and so on. */
  readonly actions: readonly string[];
  readonly before: Json;
  readonly after: Json;
  /** Has the shape of `after`, with `true` where a value is known only after apply. */
  readonly afterUnknown: Json;
  /** For a replacement, the attributes that force it, if the configuration sets none of them. */
  readonly unsetCauses?: readonly Path[];
}

/** A list of the objects that really exist. Each rule recognises its own vendor's format, and ignores the others. */
export interface Inventory {
  readonly file: string;
  /** The file's content, if it is JSON. */
  readonly json?: Json;
  /** A plain list of names, one a line, with the cluster that its first line names. */
  readonly list?: { readonly cluster: string; readonly names: readonly string[] };
}

/** Where a root's remote modules are, if they have been downloaded. */
export interface Downloads {
  /** Where Terraform runs. That is the root, except under Terragrunt. */
  readonly workingFolder: string;
  /** `.terraform`, or what `TF_DATA_DIR` names. */
  readonly data: string;
  /** The directory that a Terragrunt unit's `source` leads to. */
  readonly unitModule?: string;
}

export interface Evidence {
  /** Undefined when the root has no lock file. */
  readonly lockFile: readonly LockedProvider[] | undefined;
  /** The exact pins of the providers that no lock file lists. */
  readonly pins?: readonly PinnedProvider[];
  /** The changes to managed resources. Undefined when no plan was given. */
  readonly plan: readonly PlannedChange[] | undefined;
  readonly inventories: readonly Inventory[];
  /** Undefined unless some rule needs the configuration. */
  readonly configuration: Configuration | undefined;
  /** The Terraform or OpenTofu version that will read the state. */
  readonly terraformVersion: Version | undefined;
  /** The path of an `errored.tfstate` left by a failed save. */
  readonly erroredState: string | undefined;
  readonly downloads?: Downloads;
}
