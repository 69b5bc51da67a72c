import { createHash } from 'node:crypto';
import { DynamoDB } from '@aws-sdk/client-dynamodb';
import { S3 } from '@aws-sdk/client-s3';
import { KEYS, minio, moto } from './aws-servers';

const [Bucket, TableName, region] = ['states', 'locks', 'us-east-1'];

export const readOnlyRole = (actions = ['s3:GetObject', 's3:ListBucket']) => ({
  role_arn: 'arn:aws:iam::123456789012:role/reader',
  policy: JSON.stringify({
    Version: '2012-10-17',
    Statement: [{ Effect: 'Allow', Action: actions, Resource: ['arn:aws:s3:::states', 'arn:aws:s3:::states/*'] }],
  }),
});

export async function s3Rig({ hasLockFile = true, hasTable = false } = {}) {
  const [storage, tables] = await Promise.all([minio(), hasTable ? moto() : undefined]);
  const s3 = new S3({ region, credentials: { ...KEYS }, endpoint: storage.url, forcePathStyle: true });
  const dynamo = tables && new DynamoDB({ region, credentials: { ...KEYS }, endpoint: tables.url });
  await s3.putBucketVersioning({ Bucket, VersioningConfiguration: { Status: 'Enabled' } });
  await dynamo?.createTable({
    TableName,
    KeySchema: [{ AttributeName: 'LockID', KeyType: 'HASH' }],
    AttributeDefinitions: [{ AttributeName: 'LockID', AttributeType: 'S' }],
    BillingMode: 'PAY_PER_REQUEST',
  });
  const object = async (Key) => (await s3.getObject({ Bucket, Key }).catch(() => undefined))?.Body.transformToString();
  const item = async (id) => (await dynamo?.getItem({ TableName, Key: { LockID: { S: `${Bucket}/${id}` } } }))?.Item;
  return {
    type: 's3',
    env: storage.env,
    s3,
    settings: (name) => ({
      bucket: Bucket,
      key: `${name}.tfstate`,
      region,
      endpoints: { s3: storage.url, sts: storage.url, ...(tables && { dynamodb: tables.url }) },
      use_lockfile: hasLockFile,
      ...(tables && { dynamodb_table: TableName }),
      use_path_style: true,
      skip_credentials_validation: true,
      skip_requesting_account_id: true,
      skip_metadata_api_check: true,
    }),
    async put(name, Body) {
      await s3.putObject({ Bucket, Key: `${name}.tfstate`, Body });
      const Digest = { S: createHash('md5').update(Body).digest('hex') };
      await dynamo?.putItem({ TableName, Item: { LockID: { S: `${Bucket}/${name}.tfstate-md5` }, Digest } });
    },
    get: (name) => object(`${name}.tfstate`),
    digest: async (name) => (await item(`${name}.tfstate-md5`))?.Digest?.S,
    isLocked: async (name) => Boolean((await object(`${name}.tfstate.tflock`)) ?? (await item(`${name}.tfstate`))),
    readOnly: { settings: { assume_role: readOnlyRole() } },
    hasVersions: true,
    hasHeldLock: true,
    stop: () => Promise.all([storage.stop(), tables?.stop()]),
  };
}
