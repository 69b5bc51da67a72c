// What Terragrunt makes of a `remote_state` block.
import { isObject, type Json, type JsonObject, stringAt } from '../../support/json';
import { hclString } from '../../support/quote';
import { objectAt } from './render';

/** With these Terragrunt creates the bucket and the table. It does not pass them on. */
const OWN_SETTINGS: Readonly<Record<string, RegExp>> = {
  s3: /^((s3_bucket|dynamodb_table)_tags|(skip_)?accesslogging_.*|skip_bucket_.*|bucket_sse_.*|disable_(bucket_update|aws_client_checksums)|enable_lock_table_ssencryption)$/,
  azurerm:
    /^(location|tags|access_tier|account_(tier|kind|replication_type)|skip_(\w+_creation|versioning)|enable_soft_delete|soft_delete_retention_days|allow_blob_public_access)$/,
  gcs: /^(project|location|gcs_bucket_labels|skip_bucket_.*|enable_bucket_policy_only)$/,
};

export function settingsOfRemoteState(block: Json): JsonObject {
  const type = stringAt(block, 'backend') ?? '';
  const entries = Object.entries(objectAt(block, 'config'))
    .filter(([name]) => !OWN_SETTINGS[type]?.test(name))
    .map(([name, value]) => [type === 's3' && name === 'lock_table' ? 'dynamodb_table' : name, value]);
  return Object.fromEntries(entries);
}

/** The file that it generates, but with an empty backend block. The key's name is part of an encrypted state. */
export function fileOfRemoteState(block: Json): string {
  const { key_provider: provider, ...key } = objectAt(block, 'encryption');
  const encryption = `encryption {
    key_provider ${hclValue(provider ?? '')} "default" {\n${hclEntries(key, String)}}
    method "aes_gcm" "default" { keys = key_provider.${provider}.default }
    state { method = method.aes_gcm.default }
  }`;
  return `terraform {\n  backend ${hclString(stringAt(block, 'backend') ?? '')} {}\n  ${provider ? encryption : ''}\n}\n`;
}

const hclEntries = (object: JsonObject, spellName: (name: string) => string): string =>
  Object.entries(object)
    .map(([name, value]) => `${spellName(name)} = ${hclValue(value)}\n`)
    .join('');

function hclValue(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(hclValue).join(', ')}]`;
  if (isObject(value)) return `{\n${hclEntries(value, hclString)}}`;
  return typeof value === 'string' ? hclString(value) : String(value);
}
