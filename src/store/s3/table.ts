// The DynamoDB table, which holds each state's lock and the digest by which Terraform checks what it read.
import type { BackendContext } from '../direct/backend';
import { DeleteItemCommand, DynamoDBClient, GetItemCommand, PutItemCommand } from './dynamodb-sdk';
import { failsTo } from './failures';
import type { LockPlace } from './locks';
import { clientOptions, type ServiceAddress } from './services';
import type { Session } from './sign-in';

export interface TableEntry {
  readonly lock: LockPlace;
  readDigest(): Promise<string | undefined>;
  /** Without a digest, Terraform accepts whatever it reads. */
  writeDigest(digest: string | undefined): Promise<void>;
}

/** Gives the entry of a state by its path, which is `<bucket>/<key>`. */
export function tableAt(TableName: string, address: ServiceAddress, session: Session, context: BackendContext) {
  const client = context.once(['dynamodb', address, session.key], () => {
    const options = { credentials: session.credentials, endpointDiscoveryEnabled: false };
    return new DynamoDBClient({ ...clientOptions(address, context), ...options, accountIdEndpointMode: 'disabled' });
  });
  const itemKey = (id: string) => ({ LockID: { S: id } });
  const get = async (id: string, field: string): Promise<string | undefined> => {
    const { Item } = await client.send(new GetItemCommand({ TableName, Key: itemKey(id), ConsistentRead: true }));
    return Item && (Item[field]?.S ?? '');
  };
  return (path: string): TableEntry => ({
    lock: {
      read: () => get(path, 'Info'),
      async create(info) {
        const Item = { ...itemKey(path), Info: { S: info } };
        await client.send(new PutItemCommand({ TableName, Item, ConditionExpression: 'attribute_not_exists(LockID)' }));
      },
      async remove(info) {
        const condition = { ConditionExpression: 'Info = :info', ExpressionAttributeValues: { ':info': { S: info } } };
        await client.send(new DeleteItemCommand({ TableName, Key: itemKey(path), ...condition }));
      },
    },
    readDigest: async () => (await get(`${path}-md5`, 'Digest').catch(failsTo('read the digest'))) || undefined,
    async writeDigest(digest) {
      const Item = { ...itemKey(`${path}-md5`), ...(digest && { Digest: { S: digest } }) };
      await client.send(new PutItemCommand({ TableName, Item })).catch(failsTo('update the digest in DynamoDB'));
    },
  });
}
