import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { install, offlineEnv } from '../../test/support/binaries';
import type { SERVERS } from './servers';

/** By the type of a provider in the hashicorp namespace. */
export type Versions = Record<string, string>;

/** A case.json. If the case has a folder `after-apply`, its files are laid over the others once they are applied. */
export interface Case {
  readonly cli: 'terraform' | 'tofu' | 'terragrunt';
  readonly server?: keyof typeof SERVERS;
  readonly from: Versions;
  readonly bumps: readonly Versions[];
  /** They are applied in this order, and the last one is bumped. The default is the case's own folder. */
  readonly roots: readonly string[];
  readonly workspace?: string;
  /** Give each secret the word "canary". No forecast may print that. */
  readonly variables?: Record<string, string>;
}

export const readCase = (source: string): Case => ({
  roots: ['.'],
  ...JSON.parse(readFileSync(join(source, 'case.json'), 'utf8')),
});

export const pinsOf = (versions: Versions): string[] => Object.entries(versions).map((pin) => pin.join('@'));

export const nameOf = (bump: Versions): string => pinsOf(bump).join('+');

/** It has the programs and the variables, and can install only these versions. It has no credentials. */
export function environmentOf({ cli, variables = {} }: Case, ...versions: Versions[]): Record<string, string> {
  const env = offlineEnv(...versions.flatMap(pinsOf).map((pin) => `hashicorp/${pin}`));
  for (const [name, value] of Object.entries(variables)) env[`TF_VAR_${name}`] = value;
  if (cli !== 'terragrunt') return env;
  return { ...env, TG_TF_PATH: 'terraform', PATH: `${install('terragrunt', '1.0.6')}/bin:${env.PATH}` };
}
