// Pull and push re-encode. The wrong program drops what it does not know, from the backup too, and says nothing.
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

export function chooseCli(root: string, named: string | undefined, needsTofu: boolean, env: Environment): ChosenCli {
  const hosts = (readLockFile(root) ?? []).map(({ provider }) => provider.host);
  // OpenTofu can use Terraform's registry, and hardly anyone does the reverse.
  const registry = [OPENTOFU_REGISTRY, TERRAFORM_REGISTRY].find((host) => hosts.includes(host));
  const implied = needsTofu ? 'tofu' : registry && programOf(registry);
  const trusted = named ?? implied;
  const cli = trusted === undefined ? undefined : UserCli.find([trusted], env);
  if (cli) return { cli, whyNotWrite: undefined };
  // Terraform leaves some of OpenTofu's resources out of a pull, so it would not even do for reading.
  const guess = named || implied === 'tofu' ? undefined : UserCli.find(['terraform', 'tofu'], env);
  if (!guess)
    throw new DoctorError(
      `${root} keeps its state in a backend, and reading that needs ${trusted ?? 'terraform or tofu'}, which is not installed.`,
    );
  const doubt = implied
    ? `its lock file is for ${implied}, which is not installed`
    : 'no lock file tells whether Terraform or OpenTofu looks after it';
  return { cli: guess, whyNotWrite: `${doubt}. The wrong one can drop data. Name the right one with --binary.` };
}
