import type { ConfigurationFiles } from '../evidence/configuration/model';
import type { Source } from '../evidence/configuration/sources';
import type { LockedProvider, PinnedProvider } from '../evidence/evidence';

import type { Provider } from '../terraform/provider-address';

export const STACK_FILE = 'terragrunt.stack.hcl';
export const WORKSPACES_FOLDER = 'terraform.tfstate.d';

/** What one argument names, or a search finds: a root module, a state file or standard input. */
export interface Root {
  readonly kind: 'file' | 'input' | 'root';
  readonly path: string;
  /** Where its lock file and configuration are. */
  readonly folder: string;
  readonly files: ConfigurationFiles;
  /** Set if the root was picked because a branch has bumped it. */
  readonly beforeBump?: BeforeBump;
  /** Set for a Terragrunt unit, once it has been opened. */
  readonly unit?: UnitLayout;
}

/** What only Terragrunt can tell about a unit. */
export interface UnitLayout {
  /** The configuration files that Terraform would see, with the generated ones. */
  readonly sources: readonly Source[];
  /** The module's directory. Undefined if it is remote, and has not been downloaded. */
  readonly module: string | undefined;
  readonly workingFolder: string;
}

/** The root at the base revision. */
export interface BeforeBump {
  readonly lockFile: readonly LockedProvider[] | undefined;
  readonly pins?: readonly PinnedProvider[];
  /** Absent if the root did not exist then, or cannot be read. */
  readonly files?: ConfigurationFiles;
  /** The providers that resolve to something else now. */
  readonly moved: readonly Provider[] | 'unknown';
  /** Those whose new constraints refuse the locked version. */
  readonly outgrown?: readonly Provider[];
}
