import type { Provider } from '../../state/provider-address';
import type { Location } from '../evidence';

/** Stands for whatever cannot be evaluated from the files alone. It is never a finding. */
export const UNKNOWN = Symbol('unknown');

export type ConfigValue = typeof UNKNOWN | null | boolean | number | string | ConfigValue[] | ConfigObject;
export type ConfigObject = { [key: string]: ConfigValue };

export interface ConfiguredResource {
  /** Without instance keys: `module.app.kubernetes_manifest.web`. */
  readonly address: string;
  readonly type: string;
  readonly provider: Provider;
  readonly location: Location;
  /** Evaluates one argument. Undefined if the block does not set it. */
  argument(name: string): ConfigValue | undefined;
}

/** An entry of `required_providers`. */
export interface Requirement {
  readonly provider: Provider;
  readonly constraint: string | undefined;
  readonly location: Location;
}

export interface ConfiguredModule {
  /** `module.a.module.b`, or empty for the root. */
  readonly address: string;
  /** False for a module that is called but whose files are not here, such as one from a registry. */
  readonly isRead: boolean;
  /** Its own `provider` blocks. */
  readonly providerBlocks: readonly { readonly provider: Provider; readonly alias: string | undefined }[];
}

/** A root module and the local modules that it calls. */
export interface Configuration {
  /** Managed resources. */
  readonly resources: readonly ConfiguredResource[];
  readonly requirements: readonly Requirement[];
  readonly modules: readonly ConfiguredModule[];
}

/** What the root's `backend`, `cloud` and `encryption` blocks say, after override files. */
export interface ConfiguredBackend {
  /** `s3`, `cloud` and so on; `local` if there is only an `encryption` block. */
  readonly type: string;
  /** Its arguments; a nested block is an object. */
  readonly settings: ConfigObject;
  readonly isEncrypted: boolean;
  /**
   * By file name, a configuration that selects the same state and needs no provider or module: those blocks as they
   * are written, with the variables and locals that they use.
   */
  readonly standalone: Readonly<Record<string, string>>;
}

/** A root's configuration files. Parsing takes longer than a small check, so each method does it only if it must. */
export interface ConfigurationFiles {
  /** Whether the root has any. */
  readonly exist: boolean;
  /** False only if neither the root nor a local module can contain the text. */
  mayMention(text: string): boolean;
  /** False only if the root cannot have a `backend`, `cloud` or `encryption` block. */
  mayHaveBackend(): boolean;
  /** The absolute directories that the root's own files appear to call as modules. Does not parse. */
  calledFolders(): string[];
  load(): Promise<Configuration>;
  backend(): Promise<ConfiguredBackend | undefined>;
}
