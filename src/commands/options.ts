import type { PolicyOptions } from '../policy/policy';
import type { ReplayOptions } from '../replay/replayer';
import type { EvidenceOptions } from '../roots/evidence';
import type { RootOptions } from '../roots/roots';
import type { AccessOptions } from '../roots/stores';
import type { Environment } from '../support/environment';
import type { SelectionOptions } from './selection';

export interface TargetOptions extends RootOptions, Omit<AccessOptions, 'env'> {
  /** Passed to the user's own CLI. Default: this process's. */
  readonly env?: Environment;
}

export interface CheckOptions
  extends TargetOptions,
    SelectionOptions,
    PolicyOptions,
    EvidenceOptions,
    Omit<ReplayOptions, 'env'> {
  /** Also run each instance through the real provider. */
  readonly replay?: boolean;
  /** `SOURCE@VERSION` each. Default: the versions in each root's lock file. */
  readonly providers?: readonly string[];
  /** Folders with the user's own rules. */
  readonly rules?: readonly string[];
  /** How many roots to work on at once. Default 8. */
  readonly concurrency?: number;
  /** Told the size of each state, between reading and examining it. */
  readonly onRead?: (byteCount: number) => void;
  /** Leave out locations, fingerprints and previews, which only CI formats use. */
  readonly brief?: boolean;
}
