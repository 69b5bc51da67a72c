import type { Path } from '../../support/json';
import type { Provider } from '../../terraform/provider-address';
import type { Location } from '../location';
import type { Source } from './sources';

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
  /** The resources that its `replace_triggered_by` names, in full and without instance keys. */
  readonly triggers: readonly string[];
  /** Whether `count` and `for_each`, its own and its modules', leave it any instance. Undefined if that is unknown. */
  hasInstances(): boolean | undefined;
  /** Evaluates one argument. Undefined if the block does not set it. */
  argument(name: string): ConfigValue | undefined;
  /** Decodes an argument that holds JSON text. An unknown part of the text spoils only the value that it stands in. */
  jsonArgument(name: string): ConfigValue;
}

/** An entry of `required_providers`, or the `version` of a `provider` block. */
export interface Requirement {
  readonly provider: Provider;
  readonly constraint: string | undefined;
  readonly location: Location;
}

export interface ConfiguredModule {
  /** `module.a.module.b`, or empty for the root. */
  readonly address: string;
  /** False for a module whose files are not here, such as one from a registry, or could not all be parsed. */
  readonly isRead: boolean;
  /** The `source` and `version` of a module whose files are not here, as they are written. */
  readonly origin?: string;
  /** Its own `provider` blocks. */
  readonly providerBlocks: readonly { readonly provider: Provider; readonly alias: string | undefined }[];
}

/** A `moved` block. Both ends are in full and without instance keys. */
export interface Move {
  readonly from: string;
  readonly to: string;
}

/** A part of the configuration that was left out. */
export interface ConfigurationProblem {
  readonly location: Location;
  /** Never quotes the file. */
  readonly problem: string;
}

/** A root module and the local modules that it calls. */
export interface Configuration {
  /** Managed resources. */
  readonly resources: readonly ConfiguredResource[];
  readonly requirements: readonly Requirement[];
  readonly modules: readonly ConfiguredModule[];
  /** The `from` addresses of `moved` and `removed` blocks, in full and without instance keys. */
  readonly vacated: readonly string[];
  readonly moves: readonly Move[];
  readonly problems: readonly ConfigurationProblem[];
}

/** What the root's `backend`, `cloud` and `encryption` blocks say, after override files. */
export interface ConfiguredBackend {
  /** `s3`, `cloud` and so on; `local` if there is only an `encryption` block. */
  readonly type: string;
  /** False if there is only an `encryption` block. */
  readonly isDeclared: boolean;
  readonly isEncrypted: boolean;
  /** Its arguments; a nested block is an object. */
  settings(given: GivenVariables): Promise<ConfigObject>;
  /**
   * By file name, a configuration that selects the same state and needs no provider or module: those blocks as they
   * are written, `required_version`, and the variables and locals that the blocks use, with their values.
   */
  standalone(given: GivenVariables, parts?: { readonly withBackend: boolean }): Promise<Record<string, string>>;
}

/**
 * Where a run's variables come from, beside the files that are loaded automatically. OpenTofu's backends can use them.
 */
export interface GivenVariables {
  readonly env: Readonly<Record<string, string | undefined>>;
  /** `NAME=VALUE` each. */
  readonly var?: readonly string[];
  /** Relative to the root. */
  readonly varFile?: readonly string[];
}

/** A root's configuration files. Parsing takes longer than a small check, so each method does it only if it must. */
export interface ConfigurationFiles {
  /** Whether the root has any. */
  readonly exist: boolean;
  /** False only if neither the root nor a local module can contain the text. */
  mayMention(text: string | RegExp): boolean;
  /** False only if no version constraint in `required_providers`, of the root or a local module, passes the test. */
  mayRequire(test: (provider: Provider, constraint: string) => boolean): boolean;
  /** False only if the root cannot have a `backend`, `cloud` or `encryption` block. */
  mayHaveBackend(): boolean;
  /** The absolute directories that the root's own files appear to call as modules. Does not parse. */
  calledFolders(): string[];
  /** The files of the root and of the local modules that it appears to call. Does not parse. */
  sources(): Source[];
  /** Never rejects for a faulty file: see `problems`. */
  load(): Promise<Configuration>;
  /** Rejects if a file that may name the backend cannot be parsed, since any other state could be the wrong one. */
  backend(): Promise<ConfiguredBackend | undefined>;
}

export const isConfigObject = (value: ConfigValue | undefined): value is ConfigObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Undefined means absent. Whatever lies inside an unknown value is unknown. */
export function configAt(value: ConfigValue | undefined, ...path: Path): ConfigValue | undefined {
  let found = value;
  for (const step of path) {
    if (found === UNKNOWN) break;
    if (Array.isArray(found)) found = typeof step === 'number' ? found[step] : undefined;
    else found = isConfigObject(found) && Object.hasOwn(found, step) ? found[step] : undefined;
  }
  return found;
}
