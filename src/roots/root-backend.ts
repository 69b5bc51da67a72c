// A root's backend, with its settings gathered from where Terraform takes them.
import {
  type ConfigObject,
  type ConfiguredBackend,
  type ConfigValue,
  type GivenVariables,
  UNKNOWN,
} from '../evidence/configuration/model';
import type { Environment } from '../support/environment';
import type { JsonObject } from '../support/json';
import { dataFolder, type InitialisedBackend, initialisedBackend } from '../terraform/root-layout';
import type { AccessOptions } from './access';
import type { UnitLayout } from './root';

export interface RootBackend {
  readonly root: string;
  /** Where Terraform would run. That is the root, except under Terragrunt. */
  readonly workingFolder: string;
  /** All the copies of a Terragrunt unit in its cache, of which there is one for each source that it has had. */
  readonly cacheFolders?: readonly string[];
  readonly type: string;
  /** May hold credentials. */
  readonly settings: JsonObject;
  /** The settings that are left out because they could not be evaluated. */
  readonly unknown: readonly string[];
  readonly configured: ConfiguredBackend;
  readonly variables: GivenVariables;
  /** Set if the settings are those of an earlier `init`. */
  readonly earlier?: InitialisedBackend;
  /** What a new `init` needs as `-backend-config`: arguments as they were given, after any settings from Terragrunt. */
  readonly backendConfig: readonly string[];
  readonly terragruntSettings?: JsonObject;
  readonly unit?: UnitLayout;
  readonly binary: string | undefined;
  readonly env: Environment;
}

export const NO_BACKEND: ConfiguredBackend = {
  type: 'local',
  isDeclared: false,
  isEncrypted: false,
  settings: async () => ({}),
  standalone: async () => ({}),
};

export const isEncrypted = ({ configured, env }: Pick<RootBackend, 'configured' | 'env'>): boolean =>
  configured.isEncrypted || Boolean(env.TF_ENCRYPTION);

export async function backendOfRoot(
  root: string,
  configured: ConfiguredBackend,
  options: AccessOptions,
): Promise<RootBackend> {
  const { env, binary, init, backendConfig = [] } = options;
  const earlier = init || backendConfig.length > 0 ? undefined : initialisedBackend(dataFolder(root, env));
  const { block, added, ...given } = await gatherSettings(root, configured, options);
  const backend = { root, workingFolder: root, type: configured.type, configured, binary, env, ...given };
  if (!earlier) return { ...backend, ...splitKnown({ ...block, ...added }) };

  const { settingsAfterInit } = await import('./earlier-init');
  const { settings, unknown } = splitKnown(block);
  const current = { type: configured.type, block: settings, unknown, added: splitKnown(added).settings };
  return { ...backend, earlier, settings: settingsAfterInit(root, earlier, current), unknown: [] };
}

interface GatheredSettings extends Pick<RootBackend, 'variables' | 'backendConfig'> {
  readonly block: ConfigObject;
  /** From `-backend-config`. */
  readonly added: ConfigObject;
}

/** `initWords` are further arguments of `init`. They outrank the environment's, and the user's outrank them. */
export async function gatherSettings(
  root: string,
  configured: ConfiguredBackend,
  options: Pick<AccessOptions, 'env' | 'backendConfig' | 'var' | 'varFile'>,
  initWords: readonly string[] = [],
): Promise<GatheredSettings> {
  const { env } = options;
  // Without a block to add them to, Terraform ignores backend settings.
  if (!configured.isDeclared) return { block: {}, added: {}, backendConfig: [], variables: options };
  const { addedToInit, valuesOfFlag } = await import('../terraform/init-arguments');
  const words = [...addedToInit(env), ...initWords];
  const backendConfig = [...valuesOfFlag(words, 'backend-config'), ...(options.backendConfig ?? [])];
  const variables = {
    env,
    var: [...valuesOfFlag(words, 'var'), ...(options.var ?? [])],
    varFile: [...valuesOfFlag(words, 'var-file'), ...(options.varFile ?? [])],
  };
  const added =
    backendConfig.length > 0
      ? await (await import('../evidence/configuration/setting-files')).parseBackendConfig(root, backendConfig)
      : {};
  return { block: await configured.settings(variables), added, backendConfig, variables };
}

export function splitKnown(all: ConfigObject): Pick<RootBackend, 'settings' | 'unknown'> {
  const entries = Object.entries(all);
  return {
    settings: Object.fromEntries(entries.filter(([, value]) => isKnown(value))) as JsonObject,
    unknown: entries.flatMap(([name, value]) => (isKnown(value) ? [] : name)),
  };
}

const isKnown = (value: ConfigValue): boolean =>
  typeof value === 'object' && value !== null ? Object.values(value).every(isKnown) : value !== UNKNOWN;
