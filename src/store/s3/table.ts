// The DynamoDB table, which holds each state's lock and the digest by which Terraform checks what it read.
import { type Json, parseJson, stringAt, valueAt } from '../../support/json';
import type { Api } from './api';
import { failsTo } from './failures';
import type { LockPlace } from './locks';

export interface TableEntry {
  readonly lock: LockPlace;
  readDigest(): Promise<string | undefined>;
  /** Without a digest, Terraform accepts whatever it reads. */
  writeDigest(digest: string | undefined): Promise<void>;
}

/** `path` is the state's, as `<bucket>/<key>`. */
export function tableEntry(api: Api, TableName: string, path: string): TableEntry {
  async function call(operation: string, input: object): Promise<Json | undefined> {
    const headers = { 'content-type': 'application/x-amz-json-1.0', 'x-amz-target': `DynamoDB_20120810.${operation}` };
    const body = Buffer.from(JSON.stringify({ TableName, ...input }));
    return parseJson((await api({ method: 'POST', headers, body })).body.toString());
  }
  async function get(Key: object, field: string): Promise<string | undefined> {
    const item = valueAt(await call('GetItem', { Key, ConsistentRead: true }), 'Item');
    return item ? (stringAt(item, field, 'S') ?? '') : undefined;
  }
  const [lockKey, digestKey] = [{ LockID: { S: path } }, { LockID: { S: `${path}-md5` } }];
  return {
    lock: {
      read: () => get(lockKey, 'Info'),
      async create(info) {
        const Item = { ...lockKey, Info: { S: info } };
        await call('PutItem', { Item, ConditionExpression: 'attribute_not_exists(LockID)' });
      },
      async remove(info) {
        const condition = { ConditionExpression: 'Info = :info', ExpressionAttributeValues: { ':info': { S: info } } };
        await call('DeleteItem', { Key: lockKey, ...condition });
      },
    },
    readDigest: async () => (await get(digestKey, 'Digest').catch(failsTo('read the digest'))) || undefined,
    async writeDigest(digest) {
      const Item = { ...digestKey, ...(digest && { Digest: { S: digest } }) };
      await call('PutItem', { Item }).catch(failsTo('update the digest in DynamoDB'));
    },
  };
}
