import { createHash } from 'node:crypto';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { ListingDenied } from '../../src/store/direct/errors';
import { openDirect } from '../../src/store/direct/open';
import { LockHeld, Unwritten } from '../../src/store/store';
import { folder } from '../support/cli';
import { gcsRig } from '../support/rigs/gcs';

const STATE = 'app/default.tfstate';
const LOCK = 'app/default.tflock';
const KEY = Buffer.alloc(32, 7).toString('base64');

let rig: Awaited<ReturnType<typeof gcsRig>>;
beforeEach(async () => {
  rig = await gcsRig();
});
afterEach(() => rig.stop());

const open = (settings = {}, root = folder()) =>
  openDirect({ type: 'gcs', settings: { ...rig.settings('app'), ...settings }, env: rig.env, root });
const storeOf = async (...given) => (await open(...given)).store('default');

async function lockedAt(store, text) {
  const locked = await (await store.writer()).lock();
  expect(await locked.holds(Buffer.from(text))).toBe(true);
  return locked;
}

/** The first upload of this object is stored, but its answer is lost. */
function loseAnswerFor(name) {
  rig.server.hooks.onRequest = ({ method, body }, serve) => {
    if (method !== 'POST' || !body.includes(`"name":"${name}"`)) return undefined;
    rig.server.hooks.onRequest = undefined;
    return serve() && [503];
  };
}

test('lists workspaces over several pages, without locks or what lies deeper', async () => {
  for (const name of ['c.tfstate', 'a.tfstate', 'a.tflock', 'deep/x.tfstate', 'b.tfstate'])
    rig.storage.put(`app/${name}`, '{}');
  expect(await (await open({ prefix: '/app' })).workspaces()).toEqual(['default', 'a', 'b', 'c']);
});

test('a denied listing is not an empty one, nor a missing bucket a missing state', async () => {
  expect(await (await storeOf()).read()).toBeUndefined();
  await expect((await storeOf({ bucket: 'typo' })).read()).rejects.toThrow('the bucket typo does not exist');
  rig.server.hooks.onRequest = () => [403];
  await expect((await open()).workspaces()).rejects.toThrow(ListingDenied);
  await expect((await storeOf()).read()).rejects.toThrow('403');
});

test("takes the endpoint as Google's manual spells it", async () => {
  rig.put('app', 'old');
  const store = await storeOf({ storage_custom_endpoint: `http://${rig.server.host}/storage/v1/b` });
  expect(String(await store.read())).toBe('old');
});

test('a write keeps the metadata and the KMS key, and the old state becomes an earlier version', async () => {
  const kept = {
    contentType: 'text/plain',
    metadata: { team: 'a' },
    storageClass: 'NEARLINE',
    cacheControl: 'no-store',
  };
  rig.put('app', 'oldest');
  rig.storage.put(`${STATE}.copy`, 'another');
  rig.storage.put(STATE, 'old', { ...kept, kmsKeyName: 'ring/key/cryptoKeyVersions/4' });
  const store = await storeOf();
  await (await lockedAt(store, 'old')).write(Buffer.from('new'));
  expect(rig.storage.live(STATE).description).toMatchObject({ ...kept, kmsKeyName: 'ring/key/cryptoKeyVersions/1' });
  const earlier = await Promise.all((await store.earlierVersions()).map((version) => version.read()));
  expect(earlier.map(String)).toEqual(['old', 'oldest']);
});

test("the customer's key encrypts the state but not the lock", async () => {
  const keySha256 = createHash('sha256').update(KEY, 'base64').digest('base64');
  rig.storage.put(STATE, 'old', { customerEncryption: { keySha256 } });
  await expect((await storeOf()).read()).rejects.toThrow('"encryption_key" is not the key');
  const store = await storeOf({ encryption_key: 'key.txt' }, folder({ 'key.txt': `${KEY}\r\n` }));
  await (await lockedAt(store, 'old')).write(Buffer.from('new'));
  expect(rig.storage.live(STATE).description.customerEncryption).toMatchObject({ keySha256 });
  expect(rig.storage.live(LOCK).description.customerEncryption).toBeUndefined();
});

test('does not replace what was written in spite of the lock', async () => {
  rig.put('app', 'old');
  const locked = await lockedAt(await storeOf(), 'old');
  rig.put('app', 'theirs');
  await expect(locked.write(Buffer.from('new'))).rejects.toThrow(Unwritten);
  expect(rig.get('app')).toBe('theirs');
});

test('knows its own lock and its own write when their answers were lost', async () => {
  rig.put('app', 'old');
  loseAnswerFor(LOCK);
  const locked = await lockedAt(await storeOf(), 'old');
  loseAnswerFor(STATE);
  await locked.write(Buffer.from('new'));
  await locked.unlock();
  expect([rig.get('app'), rig.isLocked('app')]).toEqual(['new', false]);
});

test("leaves alone a lock that has become someone else's, and reports it by its generation", async () => {
  rig.put('app', 'old');
  const store = await storeOf();
  const locked = await lockedAt(store, 'old');
  const { generation } = rig.storage.put(LOCK, '{"ID": "not-the-id", "Who": "ci"}');
  await locked.unlock();
  expect(await store.heldLock()).toMatchObject({ id: generation, who: 'ci' });
  await expect((await store.writer()).lock()).rejects.toThrow(LockHeld);
});

test('says that the lock may remain if it is never told', async () => {
  rig.server.hooks.onRequest = (_, serve) => serve() && [503];
  await expect((await (await storeOf()).writer()).lock()).rejects.toThrow('The lock may have been taken');
});

test('says so too if it cannot see whose lock a retry has met', async () => {
  const replies = [[503], [412], [403]];
  rig.server.hooks.onRequest = () => replies.shift();
  await expect((await (await storeOf()).writer()).lock()).rejects.toThrow('The lock may have been taken');
});

test('a failed unlock gives the command that clears the lock', async () => {
  rig.put('app', 'old');
  const locked = await lockedAt(await storeOf(), 'old');
  rig.server.hooks.onRequest = () => [403];
  await expect(locked.unlock()).rejects.toThrow(`force-unlock ${rig.storage.live(LOCK).description.generation}`);
});
