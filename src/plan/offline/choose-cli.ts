import type { ExaminationContext } from '../../diagnose/diagnose';
import { namesIn } from '../../evidence/configuration/sources';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { OPENTOFU_REGISTRY } from '../../terraform/provider-address';
import { namesTerragrunt } from '../../terraform/terragrunt-binary';
import { UserCli } from '../../terraform/user-cli';

/** The program that plans the root. Nothing is written, so the other one will do if that is not installed. */
export function cliFor({ root, evidence }: ExaminationContext, binary: string | undefined, env: Environment): UserCli {
  const named = namesTerragrunt({ binary }) ? env.TG_TF_PATH : binary;
  const isForTofu =
    evidence.lockFile?.some(({ provider }) => provider.host === OPENTOFU_REGISTRY) ||
    namesIn(root).some((name) => /\.tofu(\.json)?$/.test(name));
  const cli = UserCli.find(named ? [named] : isForTofu ? ['tofu', 'terraform'] : ['terraform', 'tofu'], env);
  if (cli) return cli;
  const missing = named ? `${named} is not installed` : 'neither terraform nor tofu is on the PATH';
  throw new DoctorError(`cannot forecast ${root}: ${missing}.`);
}
