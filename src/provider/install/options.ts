import type { Environment } from '../../support/environment';

export interface InstallOptions {
  /** Take providers from these directories, and download none. */
  readonly pluginDirs?: readonly string[];
  readonly binary?: string;
  readonly env: Environment;
  /** Set when a branch is being judged, whose files are not trusted. */
  readonly changedSince?: string;
  /** Told what is under way, in a few words. */
  readonly onProgress?: (status: string) => void;
}
