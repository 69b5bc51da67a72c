import type { InstallOptions } from '../../provider/install/options';

export interface LivePlanOptions extends InstallOptions {
  /** Passed on to `terraform plan`. */
  readonly args?: readonly string[];
  /** `NAME=VALUE` each, as for Terraform's `-var`. */
  readonly var?: readonly string[];
  readonly varFile?: readonly string[];
  /** Initialise in a scratch directory, whatever an earlier `init` chose. */
  readonly init?: boolean;
  readonly backendConfig?: readonly string[];
  /** Look for the stored attribute behind each crash. This repeats calls to the real API. */
  readonly shrink?: boolean;
  /** A new directory, for what a maintainer needs to know of each crash that no rule knows. */
  readonly crashReport?: string;
  /** In seconds, how long a provider may take over one call. Default 300. */
  readonly callTimeout?: number;
  /** How often each provider may be started again in one plan. Each start logs in again. Default 200. */
  readonly maxRestarts?: number;
  /** Put all that a failing provider said into its finding. It may quote secrets. */
  readonly showProviderOutput?: boolean;
}
