// What is particular to azurerm, on Azurite. The contract of all backends has a test of its own.
import { afterAll, expect, test } from 'vitest';
import { ListingDenied } from '../../src/store/direct/errors';
import { openDirect } from '../../src/store/direct/open';
import { LockHeld, Unwritten } from '../../src/store/store';
import { folder } from '../support/cli';
import { azurermRig } from '../support/rigs/azurerm';

const rig = await azurermRig();
afterAll(() => rig.stop());

const open = (name, { settings, env } = {}) =>
  openDirect({
    type: 'azurerm',
    settings: { ...rig.settings(name), ...settings },
    env: { ...rig.env, ...env },
    root: folder(),
  });
const storeOf = async (...given) => (await open(...given)).store('default');
const withSas = (permissions) => ({ env: { ARM_ACCESS_KEY: '', ARM_SAS_TOKEN: rig.sas(permissions) } });

async function lockedAt(store, text) {
  const locked = await (await store.writer()).lock();
  expect(await locked.holds(Buffer.from(text))).toBe(true);
  return locked;
}

test('a write keeps metadata, tags, tier and headers, and takes the snapshot that was asked for', async () => {
  const name = 'team a/é+%.kept';
  const blobHTTPHeaders = { blobContentType: 'application/json', blobCacheControl: 'no-store' };
  await rig
    .blob(name)
    .upload('old', 3, { metadata: { team: 'a' }, tags: { cost: 'b' }, tier: 'Cool', blobHTTPHeaders });
  const store = await storeOf(name);
  const locked = await lockedAt(store, 'old');
  await locked.write(Buffer.from('new'));
  expect(await store.heldLock()).toMatchObject({ operation: 'tfdoctor' });
  await locked.unlock();
  const properties = await rig.blob(name).getProperties();
  expect(properties).toMatchObject({ accessTier: 'Cool', contentType: 'application/json', cacheControl: 'no-store' });
  expect([properties.metadata, (await rig.blob(name).getTags()).tags]).toEqual([{ team: 'a' }, { cost: 'b' }]);
  expect([await rig.get(name), await store.heldLock()]).toEqual(['new', undefined]);
  const earlier = await Promise.all((await store.earlierVersions()).map((version) => version.read()));
  expect(earlier.map(String)).toEqual(['old']);
});

test('does not write a blob whose tags it may not read', async () => {
  await rig.blob('tagged').upload('old', 3, { tags: { cost: 'b' } });
  const locked = await lockedAt(await storeOf('tagged', withSas('rw')), 'old');
  await expect(locked.write(Buffer.from('new'))).rejects.toThrow(Unwritten);
  expect(await rig.get('tagged')).toBe('old');
});

test('lists workspaces, and a denied listing is not an empty one', async () => {
  for (const name of ['b', 'a', 'deep/c'])
    await rig.container.getBlockBlobClient(`listed.tfstateenv:${name}`).upload(name, name.length);
  const backend = await open('listed');
  expect(await backend.workspaces()).toEqual(['default', 'a', 'b']);
  expect(String(await backend.store('b').read())).toBe('b');
  await expect((await open('listed', withSas('r'))).workspaces()).rejects.toThrow(ListingDenied);
});

test('a missing container or a wrong key is not a missing state', async () => {
  expect(await (await storeOf('missing')).read()).toBeUndefined();
  await expect((await storeOf('missing', { settings: { container_name: 'typo' } })).read()).rejects.toThrow(
    'ContainerNotFound',
  );
  await expect((await storeOf('missing', { settings: { access_key: 'd3Jvbmc=' } })).read()).rejects.toThrow('403');
});

test("after its lease was broken, it neither writes nor releases the next run's", async () => {
  await rig.put('broken', 'old');
  const store = await storeOf('broken');
  const locked = await lockedAt(store, 'old');
  await rig.blob('broken').getBlobLeaseClient().breakLease(0);
  const next = await lockedAt(store, 'old');
  await expect(locked.write(Buffer.from('new'))).rejects.toThrow(Unwritten);
  await locked.unlock();
  expect(await store.heldLock()).toMatchObject({ operation: 'tfdoctor' });
  await next.unlock();
  expect([await rig.get('broken'), await rig.isLocked('broken')]).toEqual(['old', false]);
});

test('of several that lock at once, one gets the lease, and the metadata is its own', async () => {
  await rig.put('raced', 'old');
  const store = await storeOf('raced');
  const writer = await store.writer();
  const results = await Promise.allSettled([1, 2, 3, 4].map(() => writer.lock()));
  expect(results.filter(({ reason }) => reason instanceof LockHeld)).toHaveLength(3);
  await rig
    .blob('raced')
    .getBlobLeaseClient((await store.heldLock()).id)
    .releaseLease();
  expect(await rig.isLocked('raced')).toBe(false);
});
