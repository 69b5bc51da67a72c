import { createHash } from 'node:crypto';
import { S3 } from '@aws-sdk/client-s3';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { ListingDenied } from '../../src/store/direct/errors';
import { folder, reportOf } from '../support/cli';
import { openBackend, overwrite } from '../support/direct';
import { KEYS, minio, moto } from '../support/rigs/aws-servers';
import { readOnlyRole, s3Rig } from '../support/rigs/s3';
import { lockFile, secret, stateText } from '../support/states';

const Bucket = 'states';
let rig: Awaited<ReturnType<typeof s3Rig>>;
beforeAll(async () => {
  rig = await s3Rig({ hasTable: true });
});
afterAll(() => rig?.stop());

const open = (name, settings = {}) => openBackend('s3', { ...rig.settings(name), ...settings }, rig.env);
const storeOf = async (name, settings?) => (await open(name, settings)).store('default');
const md5 = (text) => createHash('md5').update(text).digest('hex');

test('a write keeps encryption, tags and metadata, and updates the digest', async () => {
  const object = { Bucket, Key: 'kept.tfstate' };
  const kept = { Metadata: { owner: 'team' }, CacheControl: 'no-store', ServerSideEncryption: 'aws:kms' };
  await rig.s3.putObject({ ...object, ...kept, Body: 'old', SSEKMSKeyId: 'test-key', Tagging: 'cost%20centre=a%2Bb' });
  await overwrite(await storeOf('kept', { encrypt: true, state_tags: { added: 'yes' } }), 'new');
  expect(await rig.s3.headObject(object)).toMatchObject({ ...kept, SSEKMSKeyId: expect.stringMatching(/test-key$/) });
  const { TagSet } = await rig.s3.getObjectTagging(object);
  expect(TagSet.map(({ Key, Value }) => `${Key}=${Value}`).sort()).toEqual(['added=yes', 'cost centre=a+b']);
  expect([await rig.get('kept'), await rig.digest('kept')]).toEqual(['new', md5('new')]);
});

test.each([
  [{ encrypt: true }, 'AES256'],
  [{ encrypt: true, kms_key_id: 'test-key' }, 'aws:kms'],
  [{ kms_key_id: 'test-key' }, undefined],
])('%j encrypts with %s', async (settings, expected) => {
  await rig.put('plain', 'old');
  await overwrite(await storeOf('plain', settings), 'new');
  expect((await rig.s3.headObject({ Bucket, Key: 'plain.tfstate' })).ServerSideEncryption).toBe(expected);
});

test('without a lock, the precondition saves what someone wrote meanwhile', async () => {
  await rig.put('raced', 'old');
  const store = await storeOf('raced', { use_lockfile: false, dynamodb_table: null });
  await expect(overwrite(store, 'ours', () => rig.put('raced', 'theirs'))).rejects.toThrow(
    /has changed since it was read/,
  );
  expect([await rig.get('raced'), await (await store.writer()).risk()]).toEqual(['theirs', undefined]);
});

test.each([
  ['MinIO', minio],
  ['moto', moto],
])('%s passes the test of its conditions, which leaves nothing behind', async (_, start) => {
  const { url, stop } = await start();
  onTestFinished(stop);
  const s3 = new S3({ region: 'us-east-1', credentials: { ...KEYS }, endpoint: url, forcePathStyle: true });
  await s3.createBucket({ Bucket: 'tested' });
  for (const use_lockfile of [false, true]) {
    const settings = { bucket: 'tested', endpoints: { s3: url }, dynamodb_table: null, use_lockfile };
    expect(await (await (await storeOf('app', settings)).writer()).risk()).toBeUndefined();
  }
  expect((await s3.listObjectsV2({ Bucket: 'tested' })).KeyCount).toBe(0);
});

test('the test of the conditions can be repeated on a bucket with object lock', async () => {
  const { url, stop } = await minio();
  onTestFinished(stop);
  const s3 = new S3({ region: 'us-east-1', credentials: { ...KEYS }, endpoint: url, forcePathStyle: true });
  await s3.createBucket({ Bucket: 'kept', ObjectLockEnabledForBucket: true });
  const Rule = { DefaultRetention: { Mode: 'COMPLIANCE', Days: 1 } } as const;
  await s3.putObjectLockConfiguration({
    Bucket: 'kept',
    ObjectLockConfiguration: { ObjectLockEnabled: 'Enabled', Rule },
  });
  for (const use_lockfile of [false, true]) {
    const settings = { bucket: 'kept', endpoints: { s3: url }, dynamodb_table: null, use_lockfile };
    const writer = await (await storeOf('app', settings)).writer();
    expect([await writer.risk(), await writer.risk()]).toEqual([undefined, undefined]);
  }
  expect((await s3.listObjectsV2({ Bucket: 'kept' })).KeyCount).toBe(0);
});

test('a refused write leaves the digest as it was', async () => {
  await rig.put('refused', 'old');
  const store = await storeOf('refused', { use_lockfile: false, assume_role: readOnlyRole() });
  await expect(overwrite(store, 'new')).rejects.toThrow(/403 AccessDenied\. Nothing was written/);
  expect([await rig.digest('refused'), await rig.isLocked('refused')]).toEqual([md5('old'), false]);
});

test('the lock file is taken back if DynamoDB is locked', async () => {
  await (await (await storeOf('half', { use_lockfile: false })).writer()).lock();
  await expect((await (await storeOf('half')).writer()).lock()).rejects.toThrow(/locked/);
  expect(await (await storeOf('half', { dynamodb_table: null })).heldLock()).toBeUndefined();
});

test('a state with a stale digest is read, with a notice', async () => {
  await rig.put('stale', 'old');
  await rig.s3.putObject({ Bucket, Key: 'stale.tfstate', Body: 'edited' });
  const store = await storeOf('stale');
  expect([String(await store.read()), store.notices]).toEqual(['edited', [expect.stringContaining(md5('edited'))]]);
});

test.each([
  [undefined, 'env:/é +&x/'],
  ['teams/a', 'teams/a/é +&x/'],
  ['', 'é +&x/'],
])('with the prefix %j a workspace is at %s', async (prefix, start) => {
  await rig.put(`${start}spaces`, start);
  const backend = await open('spaces', { workspace_key_prefix: prefix });
  expect(await backend.workspaces()).toEqual(['default', 'é +&x']);
  expect(String(await backend.store('é +&x').read())).toBe(start);
});

test('each prefix has its own backup folder', async () => {
  const folderOf = async (workspace_key_prefix) =>
    (await (await open('app', { workspace_key_prefix })).store('eu').writer()).backups.folder.split('backups')[1];
  expect(await folderOf('prod')).not.toBe(await folderOf('staging'));
  expect(await folderOf('prod')).toBe(await folderOf('prod'));
});

test('a denied listing is not an empty one', async () => {
  await rig.put('unlisted', 'stored');
  const backend = await open('unlisted', { assume_role: readOnlyRole(['s3:GetObject']) });
  await expect(backend.workspaces()).rejects.toBeInstanceOf(ListingDenied);
  expect(String(await backend.store('default').read())).toBe('stored');
});

test('a search finds a fault in any workspace, and tells of a stale digest there', async () => {
  await rig.put('env:/prod/searched', 'earlier');
  await rig.s3.putObject({ Bucket, Key: 'env:/prod/searched.tfstate', Body: stateText([secret()]) });
  const cwd = folder({
    'main.tf.json': JSON.stringify({ terraform: { backend: { s3: rig.settings('searched') } } }),
    '.terraform.lock.hcl': lockFile({ 'alekc/kubectl': '2.0.4' }),
  });
  const { code, report } = await reportOf(['check', '--recursive'], { cwd, env: rig.env });
  expect([code, report.targets.map(({ workspace }) => workspace)]).toEqual([2, ['prod']]);
  expect(report.notices).toEqual([expect.stringMatching(/\(prod\): the digest in DynamoDB does not match/)]);
});
