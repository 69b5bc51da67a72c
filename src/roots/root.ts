import type { ConfigurationFiles } from '../evidence/configuration/model';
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
