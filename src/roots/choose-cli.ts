// Chooses between terraform and tofu. `state pull` and `push` encode the state again, and the wrong program silently
// drops what it does not know, from the backup too.
import { basename } from 'node:path';
import { readLockFile } from '../evidence/lock-file';
import type { Environment } from '../support/environment';
import { DoctorError } from '../support/errors';
import { OPENTOFU_REGISTRY, programOf, TERRAFORM_REGISTRY } from '../terraform/provider-address';
import { UserCli } from '../terraform/user-cli';

export interface ChosenCli {
  readonly cli: UserCli;
  /** Set if the choice is a guess, which is good enough for reading only. */
  readonly whyNotWrite: string | undefined;
}

function impliedProgram(root: string, needsTofu: boolean): string | undefined {
  if (needsTofu) return 'tofu';
  const hosts = (readLockFile(root) ?? []).map(({ provider }) => provider.host);
  // OpenTofu can use Terraform's registry, and hardly anyone does the reverse.
  const registry = [OPENTOFU_REGISTRY, TERRAFORM_REGISTRY].find((host) => hosts.includes(host));
  return registry && programOf(registry);
}

/** The program that a direct backend imitates where the two differ. Neither needs to be installed. */
export const programOfRoot = (root: string, named: string | undefined, needsTofu: boolean): 'terraform' | 'tofu' =>
  basename(named ?? impliedProgram(root, needsTofu) ?? '').includes('tofu') ? 'tofu' : 'terraform';

export function chooseCli(root: string, named: string | undefined, needsTofu: boolean, env: Environment): ChosenCli {
  const implied = impliedProgram(root, needsTofu);
  const trusted = named ?? implied;
  const cli = trusted === undefined ? undefined : UserCli.find([trusted], env);
  if (cli) return { cli, whyNotWrite: undefined };
  // Never guess Terraform for an OpenTofu root, even for reading. Its `state pull` leaves out some of OpenTofu's
  // resources.
  const guess = named || implied === 'tofu' ? undefined : UserCli.find(['terraform', 'tofu'], env);
  if (!guess)
    throw new DoctorError(
      `reading the state of ${root} needs ${trusted ?? 'terraform or tofu'}, which is not installed.`,
    );
  const doubt = implied
    ? `its lock file is for ${implied}, which is not installed`
    : 'no lock file tells whether Terraform or OpenTofu manages it';
  return { cli: guess, whyNotWrite: `${doubt}. The wrong one can drop data. Name the right one with --binary.` };
}
