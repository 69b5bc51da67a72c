// The credentials that Terragrunt would hand to Terraform, from `--auth-provider-cmd` and `iam_role`.
import { split } from 'shlex';
import { refusal } from '../../store/through-cli/access';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { isObject, type Json, type JsonObject, parseJson, stringAt, valueAt } from '../../support/json';
import { under } from '../../terraform/root-layout';
import { UserCli } from '../../terraform/user-cli';
import { objectAt, type RenderedUnit } from './render';

interface Role {
  readonly arn: string;
  readonly sessionName: string | undefined;
  /** The token itself, or a file that holds it. */
  readonly webIdentity: string | undefined;
}

export interface UnitIdentity {
  readonly env: Environment;
  /** The AWS roles to assume, in order. */
  readonly roles: readonly Role[];
}

export async function identityOf({ folder, config }: RenderedUnit, env: Environment): Promise<UnitIdentity> {
  const provided = env.TG_AUTH_PROVIDER_CMD ? await runProvider(folder, env.TG_AUTH_PROVIDER_CMD, env) : {};
  const key = (name: string): string | undefined => stringAt(provided, 'awsCredentials', name);
  const keys = key('ACCESS_KEY_ID') && {
    AWS_ACCESS_KEY_ID: key('ACCESS_KEY_ID'),
    AWS_SECRET_ACCESS_KEY: key('SECRET_ACCESS_KEY'),
    AWS_SESSION_TOKEN: key('SESSION_TOKEN'),
  };
  const roles = [
    {
      arn: stringAt(provided, 'awsRole', 'roleARN'),
      sessionName: stringAt(provided, 'awsRole', 'roleSessionName'),
      webIdentity: stringAt(provided, 'awsRole', 'webIdentityToken'),
    },
    {
      arn: env.TG_IAM_ASSUME_ROLE || stringAt(config, 'iam_role'),
      sessionName: env.TG_IAM_ASSUME_ROLE_SESSION_NAME || stringAt(config, 'iam_assume_role_session_name'),
      webIdentity: env.TG_IAM_ASSUME_ROLE_WEB_IDENTITY_TOKEN || stringAt(config, 'iam_web_identity_token'),
    },
  ].filter((role): role is Role => Boolean(role.arn));
  return { env: { ...env, ...(objectAt(provided, 'envs') as Environment), ...keys }, roles };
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

/** Terragrunt exports a role's keys, so an s3 backend starts from them unless it has credentials of its own. */
export function rolesAsSettings(settings: JsonObject, roles: readonly Role[]): JsonObject {
  if (roles.length === 0 || settings.access_key || settings.profile || settings.assume_role_with_web_identity)
    return {};
  const named = ({ arn, sessionName }: Role): JsonObject => ({ role_arn: arn, session_name: sessionName || null });
  // A role with a web identity needs no earlier credentials, so the chain starts at the last such role.
  const start = roles.findLastIndex(({ webIdentity }) => webIdentity);
  const chain = [...roles.slice(start + 1).map(named), ...[valueAt(settings, 'assume_role') ?? []].flat()];
  const first = roles[start];
  const token = first?.webIdentity ?? '';
  return {
    ...(chain.length > 0 && { assume_role: chain.length > 1 ? chain : (chain[0] as Json) }),
    ...(first && {
      assume_role_with_web_identity: {
        ...named(first),
        [/[/\\]/.test(token) ? 'web_identity_token_file' : 'web_identity_token']: token,
      },
    }),
  };
}
