// The roles that the backend's settings ask for, in the form that STS takes.
import type { AssumeRoleRequest } from '@aws-sdk/client-sts';
import type { BackendContext } from '../../direct/backend';
import type { Settings } from '../../direct/settings';
import { pathOf } from '../profiles';

export type Role = Partial<AssumeRoleRequest> & { readonly RoleArn: string };

export interface WebIdentity {
  readonly role: Role;
  readonly token?: string;
  readonly tokenFile?: string;
}

const OF_ANY_ROLE = ['role_arn', 'session_name', 'duration', 'policy', 'policy_arns'];
const SECONDS: Record<string, number> = { h: 3600, m: 60, s: 1 };

export function configuredRoles(settings: Settings): Role[] {
  const blocks = settings.blocks('assume_role');
  for (const block of blocks) {
    block.allowOnly([...OF_ANY_ROLE, 'external_id', 'source_identity', 'tags', 'transitive_tag_keys']);
  }
  if (blocks.length > 0) return blocks.map((block) => roleOf(block, ''));
  // The older form, which OpenTofu still takes.
  return settings.has('role_arn') ? [roleOf(settings, 'assume_role_')] : [];
}

export function configuredWebIdentity(context: BackendContext): WebIdentity | undefined {
  const block = context.settings.block('assume_role_with_web_identity');
  if (!block) return undefined;
  block.allowOnly([...OF_ANY_ROLE, 'web_identity_token', 'web_identity_token_file']);
  // Only OpenTofu completes the block from the environment.
  const variable = (name: string): string[] => (context.program === 'tofu' ? [name] : []);
  const role = {
    ...roleOf(block, '', ...variable('AWS_ROLE_ARN')),
    RoleSessionName: block.text('session_name', ...variable('AWS_ROLE_SESSION_NAME')),
  };
  const token = block.text('web_identity_token', ...variable('AWS_WEB_IDENTITY_TOKEN'));
  if (token) return { role, token };
  const tokenFile = block.required('web_identity_token_file', ...variable('AWS_WEB_IDENTITY_TOKEN_FILE'));
  return { role, tokenFile: pathOf(tokenFile, context) };
}

function roleOf(settings: Settings, prefix: string, ...arnVariables: string[]): Role {
  const tags = settings.map(`${prefix}tags`);
  return {
    RoleArn: settings.required('role_arn', ...arnVariables),
    RoleSessionName: settings.text('session_name'),
    ExternalId: settings.text('external_id'),
    SourceIdentity: settings.text('source_identity'),
    DurationSeconds: settings.number('assume_role_duration_seconds') ?? durationOf(settings),
    Policy: settings.text(`${prefix}policy`)?.trim(),
    PolicyArns: settings.list(`${prefix}policy_arns`)?.map((arn) => ({ arn })),
    Tags: tags && Object.entries(tags).map(([Key, Value]) => ({ Key, Value })),
    TransitiveTagKeys: settings.list(`${prefix}transitive_tag_keys`),
  };
}

function durationOf(settings: Settings): number | undefined {
  const text = settings.text('duration');
  if (text === undefined) return undefined;
  if (!/^(\d+(\.\d+)?[hms])+$/.test(text)) throw settings.invalid('duration', 'a duration such as 1h30m');
  const parts = [...text.matchAll(/([\d.]+)([hms])/g)];
  return Math.floor(parts.reduce((sum, [, amount, unit = '']) => sum + Number(amount) * (SECONDS[unit] ?? 0), 0));
}
