// Decides whose identity to use, in Terraform's order. The SDK's own chain has another order, and moves on to the next
// source when one fails, which would sign in as someone else.
import { resolve } from 'node:path';
import type { BackendContext } from '../../direct/backend';
import { NotDirect } from '../../direct/errors';
import { signInFailed } from '../failures';
import type { Profile, Profiles, SharedFiles } from '../profiles';
import { configuredRoles, configuredWebIdentity, type Role, type WebIdentity } from './roles';

export interface Keys {
  readonly accessKeyId: string;
  readonly secretAccessKey: string;
  readonly sessionToken?: string;
  readonly expiration?: Date;
}

export type Source =
  | { readonly kind: 'keys'; readonly keys: Keys }
  | ({ readonly kind: 'web identity' } & WebIdentity)
  | { readonly kind: 'sso' | 'login'; readonly profile: string; readonly files: SharedFiles }
  | { readonly kind: 'process'; readonly command: string }
  | { readonly kind: 'container' }
  | { readonly kind: 'instance'; readonly endpoint: string };

/** Plain data, so that roots with equal plans can share one sign-in. */
export interface SignInPlan {
  readonly source: Source;
  /** Assumed one after the other. */
  readonly roles: readonly Role[];
}

export function planSignIn(context: BackendContext, profiles: Profiles): SignInPlan {
  if (profiles.chosen && !profiles.section(profiles.chosen)) {
    throw signInFailed(`the profile "${profiles.chosen}" is not in the shared config or credentials files.`);
  }
  const { source, roles } = basePlan(context, profiles);
  return { source, roles: [...roles, ...configuredRoles(context.settings)] };
}

function basePlan(context: BackendContext, profiles: Profiles): SignInPlan {
  const { settings, env, root } = context;
  const alone = (source: Source): SignInPlan => ({ source, roles: [] });
  if (['access_key', 'secret_key', 'token'].some((name) => settings.has(name))) {
    const keys = keysOf(settings.required('access_key'), settings.required('secret_key'), settings.text('token'));
    return alone(keys as Source);
  }
  const webIdentity = configuredWebIdentity(context);
  if (webIdentity) return alone({ kind: 'web identity', ...webIdentity });
  if (!settings.has('profile')) {
    const keys = environmentKeys(context);
    if (keys) return alone(keys);
    if (env.AWS_WEB_IDENTITY_TOKEN_FILE) {
      if (!env.AWS_ROLE_ARN) throw signInFailed('AWS_WEB_IDENTITY_TOKEN_FILE is set, and AWS_ROLE_ARN is not.');
      const role = { RoleArn: env.AWS_ROLE_ARN, RoleSessionName: env.AWS_ROLE_SESSION_NAME };
      return alone({ kind: 'web identity', role, tokenFile: resolve(root, env.AWS_WEB_IDENTITY_TOKEN_FILE) });
    }
  }
  return profilePlan(profiles.chosen ?? 'default', context, profiles, []);
}

function profilePlan(name: string, context: BackendContext, profiles: Profiles, passed: string[]): SignInPlan {
  const profile = profiles.section(name) ?? {};
  const keys = keysOf(profile.aws_access_key_id, profile.aws_secret_access_key, profile.aws_session_token);
  // A source profile that has keys gives those, whatever role it names.
  if (keys && passed.length > 0) return { source: keys, roles: [] };
  if (passed.includes(name)) throw signInFailed(`the profile "${name}" is its own source, and has no keys.`);
  if (profile.role_arn && profile.mfa_serial) throw new NotDirect(`the AWS profile "${name}" asks for an MFA code`);
  const { role_arn: RoleArn, source_profile: sourceName, web_identity_token_file: tokenFile } = profile;
  const role = RoleArn && { RoleArn, RoleSessionName: profile.role_session_name };
  if (role && tokenFile && !sourceName && !keys) {
    return { source: { kind: 'web identity', role, tokenFile: resolve(context.root, tokenFile) }, roles: [] };
  }
  if (!role && (sourceName || tokenFile || profile.credential_source)) {
    throw signInFailed(`the profile "${name}" names a source for a role, and has no role_arn.`);
  }
  const base = sourceName
    ? profilePlan(sourceName, context, profiles, [...passed, name])
    : { source: keys ?? profileSource(name, profile, context, profiles, passed.length > 0), roles: [] };
  const seconds = Number(profile.duration_seconds);
  const extras = { ExternalId: profile.external_id, DurationSeconds: seconds > 900 ? seconds : undefined };
  return { source: base.source, roles: role ? [...base.roles, { ...role, ...extras }] : base.roles };
}

function profileSource(name: string, profile: Profile, context: BackendContext, profiles: Profiles, isSource: boolean) {
  const { env } = context;
  const inContainer = env.AWS_CONTAINER_CREDENTIALS_RELATIVE_URI || env.AWS_CONTAINER_CREDENTIALS_FULL_URI;
  const container = inContainer ? ({ kind: 'container' } as const) : undefined;
  const named = profile.credential_source;
  if (named === 'Ec2InstanceMetadata') return instanceSource(profile, context);
  if (named) {
    const source = named === 'Environment' ? environmentKeys(context) : named === 'EcsContainer' && container;
    if (!source) throw signInFailed(`the credential_source of the profile "${name}" gives no credentials.`);
    return source;
  }
  if (profile.sso_session || profile.sso_start_url) return cachedLogin('sso', name, context, profiles);
  if (profile.login_session) return cachedLogin('login', name, context, profiles);
  if (profile.credential_process) return { kind: 'process', command: profile.credential_process } as const;
  if (isSource) throw signInFailed(`the source profile "${name}" has no credentials.`);
  return container ?? instanceSource(profile, context);
}

/** The SDK finds the tokens of `aws sso login` and `aws login` by itself, through this process's own environment. */
function cachedLogin(kind: 'sso' | 'login', profile: string, context: BackendContext, { files }: Profiles): Source {
  const { env, settings } = context;
  const isOwn = Object.keys({ ...env, ...process.env })
    .filter((name) => /^(HOME|USERPROFILE|AWS_LOGIN_.*|AWS_.*ENDPOINT_URL.*)$/.test(name))
    .every((name) => env[name] === process.env[name]);
  if (!isOwn || files.config.length > 1 || files.credentials.length > 1 || settings.block('endpoints')?.has('sso')) {
    throw new NotDirect(`the AWS profile "${profile}" uses single sign-on with its own files or endpoints`);
  }
  return { kind, profile, files };
}

function instanceSource(profile: Profile, { settings, env }: BackendContext): Source {
  if (settings.flag('skip_metadata_api_check') || /^true$/i.test(env.AWS_EC2_METADATA_DISABLED ?? '')) {
    throw signInFailed(NO_CREDENTIALS);
  }
  const option = (name: string, ...older: string[]): string | undefined =>
    settings.text(name, `AWS_${name.toUpperCase()}`, ...older) ?? profile[name];
  const isIpv6 = /^ipv6$/i.test(option('ec2_metadata_service_endpoint_mode') ?? '');
  const usual = isIpv6 ? 'http://[fd00:ec2::254]' : 'http://169.254.169.254';
  return { kind: 'instance', endpoint: option('ec2_metadata_service_endpoint', 'AWS_METADATA_URL') ?? usual };
}

export const NO_CREDENTIALS = 'no credentials were found. Log in as you would for a plan.';

const environmentKeys = ({ env }: BackendContext): Source | undefined =>
  keysOf(
    env.AWS_ACCESS_KEY_ID || env.AWS_ACCESS_KEY,
    env.AWS_SECRET_ACCESS_KEY || env.AWS_SECRET_KEY,
    env.AWS_SESSION_TOKEN,
  );

const keysOf = (accessKeyId?: string, secretAccessKey?: string, token?: string): Source | undefined =>
  accessKeyId && secretAccessKey
    ? { kind: 'keys', keys: { accessKeyId, secretAccessKey, sessionToken: token || undefined } }
    : undefined;
