import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { valuesDigest } from '../../src/state/content';
import { parseState } from '../../src/state/parse';
import { allBackups } from '../../src/store/backups';
import { releasedPlace } from '../../src/store/direct/backup-place';
import { LockHeld, Unwritten } from '../../src/store/store';
import { folder } from '../support/cli';
import { openBackend, overwrite } from '../support/direct';
import { httpRig } from '../support/rigs/http';
import { CANARY, secret, stateText } from '../support/states';

const rig = await httpRig();
afterAll(rig.stop);
beforeEach(() => void Object.assign(rig.hooks, { onRequest: undefined }));

const storeOf = async (name, settings = {}, more = {}) =>
  (await openBackend('http', { ...rig.settings(name), ...settings }, rig.env, more)).store('default');
const isLock = ({ method, url }) => method === 'POST' && url.pathname.endsWith('/lock');
const isWrite = ({ method, url }) => method === 'POST' && !url.pathname.endsWith('/lock');

/** A hook that has the first request that `matches` served, and loses its answer. */
function loseAnswer(matches) {
  let isSpent = false;
  return (request, serve) => {
    if (isSpent || !matches(request)) return undefined;
    isSpent = true;
    return serve() && 'cut';
  };
}

describe('reading', () => {
  test.each([
    [[404], undefined],
    [[204], undefined],
    [[200, ''], undefined],
    [[200, gzipSync('packed'), { 'content-encoding': 'gzip' }], 'packed'],
  ])('the answer %#', async (reply, expected) => {
    rig.hooks.onRequest = () => reply;
    expect((await (await storeOf('read')).read())?.toString()).toBe(expected);
  });

  test('a failing server is tried three times, and is not taken for an empty one', async () => {
    const before = rig.requests.length;
    rig.hooks.onRequest = () => [503, CANARY];
    await expect((await storeOf('read')).read()).rejects.toThrow(/the server answered 503 Service Unavailable\.$/);
    expect(rig.requests.length - before).toBe(3);
  });

  test('a project that GitLab hides is not taken for one without a state', async () => {
    rig.hooks.onRequest = () => [404, { message: '404 Project Not Found' }];
    await expect((await storeOf('read')).read()).rejects.toThrow('the token may not see it');
  });

  test.each([
    ['https://states.test/app@prod', 'https://states.test/app@prod'],
    [`https://user:${CANARY}@states.test/app?token=${CANARY}`, 'https://states.test/app'],
    [`https://user:/${CANARY}@states.test/app`, 'https://states.test/app'],
    [`https://states.test?token=a@${CANARY}`, 'https://(hidden)'],
    [`https://states.test/p/${CANARY}/n/a/b/c/o/app`, 'https://states.test/p/(hidden)/n/a/b/c/o/app'],
  ])('the key and the backup folder of %s hold no credential', async (address, key) => {
    const store = await storeOf('key', { address });
    expect(store.backend.key).toBe(key);
    expect((await store.writer()).backups.folder).not.toContain('canary');
  });

  test('a login in the address is sent, and never shown', async () => {
    rig.put('login', 'stored');
    const address = (password) => rig.settings('login').address.replace('//', `//reader:${password}@`);
    const read = async (password) =>
      (await openBackend('http', { address: address(password) })).store('default').read();
    expect(String(await read('made%2Dup-password'))).toBe('stored');
    for (const password of [CANARY, `${CANARY}/x`]) {
      expect(await read(password).catch(({ message }) => message)).toMatch(/^(?!.*canary).*(sign in|escaped)/);
    }
  });
});

describe('writing', () => {
  test.each([
    ['lock', isLock],
    ['write', isWrite],
  ])('a %s whose answer is lost still completes', async (name, matches) => {
    rig.put(name, 'old');
    rig.hooks.onRequest = loseAnswer(matches);
    await overwrite(await storeOf(name), 'new');
    expect([rig.get(name), rig.isLocked(name)]).toEqual(['new', false]);
  });

  test("someone else's lock is named, and left alone", async () => {
    const writer = await (await storeOf('held')).writer();
    await writer.lock();
    const error = await writer.lock().catch((error) => error);
    expect([error instanceof LockHeld, error.holder.operation, rig.isLocked('held')]).toEqual([true, 'tfdoctor', true]);
  });

  test.each([
    [400, true],
    [202, false],
    [303, false],
    [500, false],
  ])('after a %i, that nothing was written is %s', async (status, isSure) => {
    rig.put('refused', 'old');
    rig.hooks.onRequest = (request) => (isWrite(request) ? [status, '', { location: request.url.href }] : undefined);
    const error = await overwrite(await storeOf('refused'), 'new').catch((error) => error);
    expect([error.message.includes(status), error instanceof Unwritten]).toEqual([true, isSure]);
  });

  test.each([
    ['unlock', ({ method }) => method === 'DELETE'],
    ['unsure', isLock],
  ])('a lock that may be left (%s) comes with the command that clears it', async (name, matches) => {
    rig.hooks.onRequest = (request, serve) => (matches(request) ? serve() && [502] : undefined);
    const store = await storeOf(name, {}, { root: 'my app', program: 'tofu' });
    const { message } = await overwrite(store, 'new').catch((error) => error);
    expect(message).toContain(`\`tofu '-chdir=my app' force-unlock ${JSON.parse(rig.requests.at(-1).body).ID}\``);
  });

  test('so does one that a retry finds held by nobody it can name, and a unit clears it with Terragrunt', async () => {
    const replies = ['cut', [423]];
    rig.hooks.onRequest = () => replies.shift();
    const store = await storeOf('nameless', {}, { root: 'app', isUnit: true });
    await expect(overwrite(store, 'new')).rejects.toThrow('`terragrunt run --working-dir=app -- force-unlock ');
  });

  test('only a backend without a lock needs consent', async () => {
    const riskOf = async (settings) => (await (await storeOf('risk', settings)).writer()).risk();
    expect([await riskOf({}), await riskOf({ lock_address: null })]).toEqual([
      undefined,
      expect.stringMatching(/no lock/),
    ]);
  });
});

describe('backups', () => {
  const backupDir = folder();
  const writerOf = async (name, query, headers?) =>
    (await storeOf(name, { address: rig.settings(name).address + query, headers }, { backupDir })).writer();

  test('whatever may choose the state chooses the folder, and a credential does not', async () => {
    const folderOf = async (query, headers?) => (await writerOf('a', query, headers)).backups.folder;
    const apart = [folderOf(''), folderOf('?env=prod'), folderOf('?env=staging'), folderOf('', { 'X-Env': 'prod' })];
    expect(new Set(await Promise.all(apart)).size).toBe(4);
    expect(await folderOf(`?env=prod&private_token=${CANARY}`, { Authorization: CANARY })).toBe(await apart[1]);
  });

  /** Saves each text as version 0.1 would have before it wrote the next. */
  function saveAsReleased(name, day, texts) {
    const { folder, base } = releasedPlace(backupDir, {
      type: 'http',
      releasedKey: rig.settings(name).address,
      workspace: 'default',
    });
    mkdirSync(folder, { recursive: true });
    texts.slice(1).forEach((next, i) => {
      const digest = valuesDigest(parseState(Buffer.from(next), '')).slice(0, 16);
      writeFileSync(join(folder, `${base}.tfdoctor-2026010${day}T00000${i}000Z-${digest}.backup`), texts[i]);
    });
  }
  const savedTexts = async (writer) => (await allBackups(writer)).map(({ file }) => readFileSync(file, 'utf8'));
  const history = (prefix, more?) => [1, 2, 3].map((step) => stateText([secret(`${prefix}${step}`)], more));

  test('of those that version 0.1 kept in one folder, only the ones that lead to this state are its own', async () => {
    const [prod, staging] = [history('prod'), history('staging')];
    saveAsReleased('shared', 1, prod);
    saveAsReleased('shared', 2, staging);
    rig.put('shared', prod[2]);
    expect(await savedTexts(await writerOf('shared', '?env=prod'))).toEqual([prod[1], prod[0]]);
  });

  test('where the address has no query, those of its lineage are found after later applies too', async () => {
    const own = history('own');
    saveAsReleased('plain', 1, own);
    saveAsReleased('plain', 2, history('other', { lineage: 'another' }));
    rig.put('plain', stateText([]));
    expect(await savedTexts(await writerOf('plain', ''))).toEqual([own[1], own[0]]);
  });
});
