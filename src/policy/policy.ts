// What a team has decided about its findings: the config file and the baseline. Neither is loaded unless it exists.
import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { Repositories } from '../roots/repository';
import type { Baseline } from './baseline';
import type { Config } from './config';

const CONFIG_NAMES = ['.tfdoctor.yaml', '.tfdoctor.yml'];

export interface PolicyOptions {
  /** Default: the nearest `.tfdoctor.yaml` from the current directory up to the top of its repository. `false`: none. */
  readonly config?: string | false;
  /** Leave out the findings that this file lists. Default: the config file's. `false`: none. */
  readonly baseline?: string | false;
  /** Record the findings in this file. */
  readonly writeBaseline?: string;
}

export interface Policy {
  readonly config: Config | undefined;
  readonly baseline: Baseline | undefined;
}

/** The config file is looked for from each of `starts` in turn. */
export async function loadPolicy(
  options: PolicyOptions,
  starts: readonly string[],
  repositories: Repositories,
): Promise<Policy> {
  const config = await loadConfig(options.config, starts, repositories);
  const baseline = options.writeBaseline ?? options.baseline ?? config?.baseline;
  return {
    config,
    baseline: baseline
      ? new (await import('./baseline')).Baseline(baseline, Boolean(options.writeBaseline))
      : undefined,
  };
}

/** The folders under `rules:` in the config file, for a command that needs nothing else from it. */
export async function configuredRuleFolders(
  config?: PolicyOptions['config'],
  starts: readonly string[] = ['.'],
): Promise<readonly string[]> {
  return (await loadConfig(config, starts, new Repositories()))?.rules ?? [];
}

async function loadConfig(
  named: PolicyOptions['config'],
  starts: readonly string[],
  repositories: Repositories,
): Promise<Config | undefined> {
  const file = named ?? starts.flatMap((start) => findConfig(resolve(start), repositories) ?? [])[0];
  return file ? (await import('./config')).readConfig(file) : undefined;
}

function findConfig(folder: string, repositories: Repositories): string | undefined {
  const file = CONFIG_NAMES.map((name) => join(folder, name)).find(existsSync);
  if (file) return relative('.', file);
  // Search upwards only inside a repository. Outside one, a file further up could belong to anyone.
  return repositories.topOf(folder) && !existsSync(join(folder, '.git')) && dirname(folder) !== folder
    ? findConfig(dirname(folder), repositories)
    : undefined;
}
