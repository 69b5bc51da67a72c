import type { Environment } from '../../support/environment';

export interface InstallOptions {
  /** Take providers from these directories, and download none. */
  readonly pluginDirs?: readonly string[];
  readonly binary?: string;
  readonly env: Environment;
  /** Set when a branch is being judged, whose files are not trusted. */
  readonly changedSince?: string;
  /** Called with a short description of what is under way. */
  readonly onProgress?: (status: string) => void;
}
