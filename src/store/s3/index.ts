// The s3 backend.
import { posix } from 'node:path';
import { unique } from '../../support/collections';
import { DoctorError } from '../../support/errors';
import type { Connect, Reading, RemoteState } from '../direct/backend';
import type { LockInfo } from '../direct/lock-info';
import { LockHeld } from '../store';
import { apiAt } from './api';
import { bucketOf, type S3Object } from './bucket';
import { CONDITIONS, type Support, testCondition } from './conditions';
import { bucketUrl, dynamoDbUrl, isOfAws } from './endpoints';
import { failsTo } from './failures';
import { listKeys, listVersions } from './listing';
import { holderOf, lockFile, takeLocks } from './locks';
import { loadProfiles } from './profiles';
import { addressOf, type ServiceAddress } from './services';
import { signIn } from './sign-in';
import { tableEntry } from './table';
import { digestOf, type StateObject, writeState } from './write';

/** Those of Terraform and of OpenTofu. */
const SETTINGS = `bucket key workspace_key_prefix region use_lockfile dynamodb_table acl encrypt kms_key_id
  sse_customer_key state_tags lock_tags skip_s3_checksum endpoints endpoint dynamodb_endpoint iam_endpoint sts_endpoint
  sts_region use_path_style force_path_style use_fips_endpoint use_dualstack_endpoint custom_ca_bundle insecure http_proxy
  https_proxy no_proxy max_retries retry_mode access_key secret_key token profile shared_config_files
  shared_credentials_file shared_credentials_files assume_role assume_role_with_web_identity role_arn session_name
  external_id assume_role_duration_seconds assume_role_policy assume_role_policy_arns assume_role_tags
  assume_role_transitive_tag_keys allowed_account_ids forbidden_account_ids ec2_metadata_service_endpoint
  ec2_metadata_service_endpoint_mode skip_credentials_validation skip_metadata_api_check skip_region_validation
  skip_requesting_account_id`.split(/\s+/);

const USUAL_PREFIX = 'env:';

const NO_GUARD = {
  ofWrite: 'Its backend has no lock configured, and its server is not known to make a write conditional',
  ofLockFile: 'Its server ignores the condition that makes the lock file a lock',
};

export const connect: Connect = async (context) => {
  const { settings } = context;
  settings.allowOnly(SETTINGS).block('endpoints')?.allowOnly(['s3', 'dynamodb', 'sts', 'iam', 'sso']);
  const [name, key] = [settings.required('bucket'), settings.required('key')];
  const prefix = settings.isEmptyText('workspace_key_prefix')
    ? ''
    : (settings.text('workspace_key_prefix') ?? USUAL_PREFIX);
  const profiles = await loadProfiles(context);
  const address = addressOf('s3', context, profiles);
  const url = bucketUrl(name, address, settings.flag('use_path_style') ?? settings.flag('force_path_style') ?? false);
  const table = settings.text('dynamodb_table');
  const tableAddress = table && addressOf('dynamodb', context, profiles);
  const session = await signIn(context, profiles);
  const bucket = bucketOf(apiAt('s3', url, address, session, context), settings);
  const tableApi = tableAddress && apiAt('dynamodb', dynamoDbUrl(tableAddress), tableAddress, session, context);

  return {
    async workspaces() {
      const start = prefix && `${prefix}/`;
      // Many roots keep their states in one bucket, and one listing serves them all.
      const keys = await context.once(['s3 keys', address, session.key, name, start], () => listKeys(bucket, start));
      const named = keys.flatMap((listed) => {
        const [, workspace, rest] = /^([^/]+)\/(.*)$/s.exec(listed.slice(start.length)) ?? [];
        return workspace && rest === key ? workspace : [];
      });
      return unique(['default', ...named.sort()]);
    },
    state(workspace) {
      const objectKey = workspace === 'default' ? key : posix.join(prefix, workspace, key);
      const entry = tableApi ? tableEntry(tableApi, table, `${name}/${objectKey}`) : undefined;
      const file = settings.flag('use_lockfile') && lockFile(bucket, objectKey, settings.map('lock_tags'));
      const places = [file, entry?.lock].flatMap((place) => place || []);
      const state = { bucket, key: objectKey, entry, tags: settings.map('state_tags') };
      let support: Support = 'honoured';
      async function lock(info: LockInfo) {
        // The server might let us overwrite someone else's lock file.
        const holder = support === 'honoured' ? undefined : await holderOf(places);
        if (holder) throw new LockHeld(holder);
        return takeLocks(places, { ...info, Path: `${name}/${objectKey}` });
      }
      const needsCondition = (): boolean => places.length === 0 && support === 'honoured';
      return {
        identity: [serverOf(address), name, objectKey],
        sharesKey: workspace !== 'default' && prefix !== USUAL_PREFIX,
        hasPrecondition: true,
        async whyUnguarded() {
          if (entry || isOfAws(address.endpoint)) return undefined;
          const guard = file ? 'ofLockFile' : 'ofWrite';
          support = await testCondition(bucket, objectKey, CONDITIONS[guard]);
          // Whoever configures a lock file says that the server supports it, so only proof outweighs that.
          return support === 'ignored' || (support === 'unknown' && !file) ? NO_GUARD[guard] : undefined;
        },
        read: () => readState(state),
        lock: places.length > 0 ? lock : undefined,
        write: (bytes, replaced) => writeState(state, bytes, replaced, needsCondition()),
        create: (bytes) => writeState(state, bytes, undefined, needsCondition()),
        earlierVersions: () => listVersions(bucket, objectKey),
        heldLock: () => holderOf(places),
      } satisfies RemoteState<S3Object>;
    },
  };
};

/** AWS has one set of bucket names for all its usual regions, and another for China and for GovCloud. */
const serverOf = ({ endpoint, region }: ServiceAddress): string =>
  endpoint ? new URL(endpoint).host + new URL(endpoint).pathname : (/^(cn|us-gov)-/.exec(region)?.[0] ?? 'aws');

async function readState({ bucket, key, entry }: StateObject): Promise<(S3Object & Reading) | undefined> {
  // Terraform also carries on if it cannot get the digest.
  const expected = entry?.readDigest().catch(() => undefined);
  const object = await bucket.get(key).catch(failsTo('read the state'));
  const digest = await expected;
  if (digest && !object) {
    throw new DoctorError('the state is missing from the bucket, although DynamoDB holds a digest for it.');
  }
  if (!object || !digest || digest === digestOf(object.bytes)) return object;
  const notice =
    'the digest in DynamoDB does not match the state, so Terraform will refuse to read it. Unless a run was saving ' +
    `just then, make sure that the state is the right one, and set the digest to ${digestOf(object.bytes)}.`;
  return { ...object, notice };
}
