import type { Store, StoreOptions } from '../store/store';
import type { Environment } from '../support/environment';
import type { UnitLayout } from './root';
import type { WorkspaceOptions } from './workspaces';

export interface AccessOptions extends StoreOptions, WorkspaceOptions {
  /** The state that the target `-` stands for. */
  readonly input?: () => Promise<Buffer>;
  /** `terraform`, `tofu`, `terragrunt`, or a path to one of them. Default: what the root implies. */
  readonly binary?: string;
  /**
   * Use the configuration's backend, and ignore an earlier `init`. This also allows an `init` in a scratch directory,
   * which may create an empty state in a backend that is read through the CLI.
   */
  readonly init?: boolean;
  /** As for `init -backend-config`. An earlier `init` is then ignored. */
  readonly backendConfig?: readonly string[];
  /** `NAME=VALUE` each, as for Terraform's `-var`. */
  readonly var?: readonly string[];
  /** As for Terraform's `-var-file`, relative to the root. */
  readonly varFile?: readonly string[];
  readonly env: Environment;
}

export interface OpenRoot {
  readonly stores: readonly Store[];
  readonly unit?: UnitLayout;
  close?(): void;
}
