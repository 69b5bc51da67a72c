// The credentials that Terragrunt would hand to Terraform, from `--auth-provider-cmd` and `iam_role`.
import { existsSync } from 'node:fs';
import { split } from 'shlex';
import { refusal } from '../../store/through-cli/access';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { isObject, type Json, type JsonObject, parseJson, stringAt } from '../../support/json';
import { under } from '../../terraform/root-layout';
import { UserCli } from '../../terraform/user-cli';
import { objectAt, type RenderedUnit } from './render';
import { variableOf } from './variables';

interface Role {
  readonly arn: string | undefined;
  readonly sessionName: string | undefined;
  /** The token itself, or a file that holds it. */
  readonly webIdentity: string | undefined;
}

export interface UnitIdentity {
  readonly env: Environment;
  /** Assumes the unit's AWS role, if it has one, and gives the variables that hold its keys. */
  roleKeys(): Promise<Environment>;
}

export async function identityOf({ folder, config }: RenderedUnit, env: Environment): Promise<UnitIdentity> {
  const command = variableOf(env, 'AUTH_PROVIDER_CMD');
  const provided = command ? await runProvider(folder, command, env) : {};
  const key = (name: string): string | undefined => stringAt(provided, 'awsCredentials', name);
  const keys =
    key('ACCESS_KEY_ID') && asVariables(key('ACCESS_KEY_ID'), key('SECRET_ACCESS_KEY'), key('SESSION_TOKEN'));
  const ofUnit = {
    arn: variableOf(env, 'IAM_ASSUME_ROLE') ?? stringAt(config, 'iam_role'),
    sessionName: variableOf(env, 'IAM_ASSUME_ROLE_SESSION_NAME') ?? stringAt(config, 'iam_assume_role_session_name'),
    webIdentity: variableOf(env, 'IAM_ASSUME_ROLE_WEB_IDENTITY_TOKEN') ?? stringAt(config, 'iam_web_identity_token'),
  };
  const ofProvider = {
    arn: keys ? undefined : stringAt(provided, 'awsRole', 'roleARN'),
    sessionName: stringAt(provided, 'awsRole', 'roleSessionName'),
    webIdentity: stringAt(provided, 'awsRole', 'webIdentityToken'),
  };
  const role = [ofUnit, ofProvider].find(({ arn }) => arn);
  return {
    env: { ...env, ...(objectAt(provided, 'envs') as Environment), ...keys },
    async roleKeys() {
      if (!role) return {};
      const { keysFor } = await import('../../store/s3/sign-in/keys-for');
      // Terragrunt assumes a role with its own credentials, and not with those of the provider or the backend.
      const { accessKeyId, secretAccessKey, sessionToken } = await keysFor(asSettings(role, folder), env, folder);
      return asVariables(accessKeyId, secretAccessKey, sessionToken);
    },
  };
}

const asVariables = (id?: string, secret?: string, token?: string): Environment => ({
  AWS_ACCESS_KEY_ID: id,
  AWS_SECRET_ACCESS_KEY: secret,
  AWS_SESSION_TOKEN: token,
});

/** The settings with which an s3 backend would assume the role. */
function asSettings({ arn = '', sessionName = '', webIdentity }: Role, unit: string): JsonObject {
  const role = { role_arn: arn, session_name: sessionName, duration: '1h' };
  if (!webIdentity) return { assume_role: role };
  const setting = existsSync(under(unit, webIdentity)) ? 'web_identity_token_file' : 'web_identity_token';
  return { assume_role_with_web_identity: { ...role, [setting]: webIdentity } };
}

async function runProvider(unit: string, command: string, env: Environment): Promise<Json> {
  const [name = '', ...args] = split(command);
  const program = UserCli.find([name.includes('/') ? under(unit, name) : name], env);
  if (!program) throw new DoctorError(`${unit}: the program that TG_AUTH_PROVIDER_CMD names is not installed.`);
  const done = await program.run(args, { cwd: unit, env });
  const answer = done.isOk ? parseJson(done.stdout.toString()) : undefined;
  if (!isObject(answer)) throw refusal({ name: program.name, root: unit }, '(TG_AUTH_PROVIDER_CMD)', done);
  return answer;
}
