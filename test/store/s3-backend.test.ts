// The answers of S3 that MinIO cannot be made to give.
import { expect, onTestFinished, test } from 'vitest';
import { edit } from '../../src/commands/edit';
import { CONDITIONS, testCondition } from '../../src/store/s3/conditions';
import { isOfAws } from '../../src/store/s3/endpoints';
import { AwsError } from '../../src/store/s3/failures';
import { Unwritten } from '../../src/store/store';
import { folder } from '../support/cli';
import { openBackend, overwrite } from '../support/direct';
import { standIn } from '../support/loopback';
import { CANARY, secret, stateText } from '../support/states';

const refusal = (status, code, headers?) => [
  status,
  `<Error><Code>${code}</Code><Message>${CANARY}</Message></Error>`,
  headers,
];

/** A bucket that takes any put, except where `answer` gives something else. */
async function s3With(answer, settings = {}) {
  const objects = new Map([['/states/app', 'old']]);
  const server = await standIn((request) => {
    const { method, body, url } = request;
    const stored = objects.get(url.pathname);
    const reply = answer(request, objects);
    if (reply) return reply;
    if (method === 'PUT') objects.set(url.pathname, String(body));
    if (method === 'DELETE') objects.delete(url.pathname);
    if (method !== 'GET') return [200];
    return stored === undefined ? refusal(404, 'NoSuchKey') : [200, stored, { etag: `"${stored.length}${stored[0]}"` }];
  });
  onTestFinished(server.stop);
  const place = { bucket: 'states', key: 'app', region: 'us-east-1', endpoints: { s3: server.url } };
  const all = { ...place, access_key: 'made-up', secret_key: 'made-up', ...settings };
  const backend = await openBackend('s3', all);
  return { ...server, backend, store: backend.store('default'), objects, settings: all };
}

test('every page of a listing is read, and only keys of this root count', async () => {
  const page = (keys, more = '') =>
    `<ListBucketResult>${keys.map((key) => `<Contents><Key>${key}</Key></Contents>`).join('')}${more}</ListBucketResult>`;
  const more = '<IsTruncated>true</IsTruncated><NextContinuationToken>next</NextContinuationToken>';
  const { backend } = await s3With(({ url }) => [
    200,
    url.searchParams.get('continuation-token')
      ? page(['env:/z/app', 'env:/y/other/app'])
      : page(['env:/a/app', 'env:/b/app.tflock'], more),
  ]);
  expect(await backend.workspaces()).toEqual(['default', 'a', 'z']);
});

test('every page of versions is read, up to those of the lock file', async () => {
  const page = (ids, next) => {
    const versions = ids.map((id) => `<Version><Key>app</Key><VersionId>${id}</VersionId></Version>`).join('');
    const more = `<NextKeyMarker>${next}</NextKeyMarker><NextVersionIdMarker>${ids.at(-1)}</NextVersionIdMarker>`;
    return [200, `<ListVersionsResult>${versions}<IsTruncated>true</IsTruncated>${more}</ListVersionsResult>`];
  };
  const { store } = await s3With(({ url }) =>
    url.searchParams.get('version-id-marker') === 'b' ? page(['c'], 'app.tflock') : page(['a', 'b'], 'app'),
  );
  expect((await store.earlierVersions()).map(({ id }) => id)).toEqual(['a', 'b', 'c']);
});

test.each([
  [refusal(404, 'NoSuchBucket'), /The bucket does not exist/],
  [refusal(403, 'AccessDenied'), /cannot read the state: the server answered 403 AccessDenied/],
  [refusal(301, 'PermanentRedirect', { 'x-amz-bucket-region': 'eu-west-1' }), /is in the region eu-west-1/],
  [refusal(403, 'InvalidAccessKeyId'), /^cannot sign in to AWS: the credentials were refused/],
  [[404, '<html>no such page</html>'], /the server answered 404/],
])('a failed read is not "no state", and does not quote the server: %#', async (reply, expected) => {
  const { store } = await s3With(() => reply);
  const { message } = await store.read().catch((error) => error);
  expect([message, message.includes(CANARY)]).toEqual([expect.stringMatching(expected), false]);
});

test.each([refusal(501, 'NotImplemented'), refusal(412, 'PreconditionFailed')])(
  'a server that cannot do a conditional write (%i) is written under a lock, and not silently without one',
  async (...reply) => {
    const answer = ({ headers }) => headers['if-match'] && reply;
    const [unlocked, locked] = [await s3With(answer), await s3With(answer, { use_lockfile: true })];
    await expect(overwrite(unlocked.store, 'new')).rejects.toBeInstanceOf(Unwritten);
    await overwrite(locked.store, 'new');
    expect([[...unlocked.objects.values()], [...locked.objects.values()]]).toEqual([['old'], ['new']]);
  },
);

/** Ceph compares If-Match with its bare ETag, so the quoted one that it sent never matches. */
const likeCeph = ({ url, headers }, objects) => {
  const stored = objects.get(url.pathname) ?? '';
  const isMet = [undefined, `${stored.length}${stored[0]}`].includes(headers['if-match']);
  return !isMet && refusal(412, 'PreconditionFailed');
};

test('a server that takes only a bare ETag is written, and still under the condition', async () => {
  const { store, objects, requests } = await s3With(likeCeph);
  expect(await (await store.writer()).risk()).toBeUndefined();
  await overwrite(store, 'new');
  expect([...objects.values()]).toEqual(['new']);
  expect(requests.filter(({ method, headers }) => method === 'PUT' && !headers['if-match'])).toEqual([]);

  const raced = await s3With((request, objects) => {
    if (request.headers['if-match'] === '3o') objects.set('/states/app', 'theirs');
    return likeCeph(request, objects);
  });
  await expect(overwrite(raced.store, 'new')).rejects.toThrow('has changed since it was read');
  expect([...raced.objects.values()]).toEqual(['theirs']);
});

test("another run's test of the conditions, between our two puts, changes neither answer", async () => {
  const keys = new Set();
  const answers = [];
  let puts = 0;
  const run = async () => answers.push(await testCondition(bucket as never, 'app', CONDITIONS.ofLockFile));
  const bucket = {
    async put(key) {
      if (++puts === 2) await run();
      if (keys.has(key)) throw new AwsError('PreconditionFailed', { status: 412 } as never);
      keys.add(key);
    },
    remove: async (key) => keys.delete(key),
  };
  await run();
  expect([answers, keys.size]).toEqual([['honoured', 'honoured'], 0]);
});

const STATE = stateText([secret()]);

async function editOn({ objects, settings }, options = {}) {
  objects.set('/states/app', STATE);
  const target = folder({ 'main.tf.json': JSON.stringify({ terraform: { backend: { s3: settings } } }) });
  const [address, changes] = ['kubectl_manifest.token', [{ set: 'force_new', json: 'true' }]];
  return edit({ target, address, changes, env: { HOME: folder(), AWS_EC2_METADATA_DISABLED: 'true' }, ...options });
}
const listsNothing = ({ url }) => url.searchParams.has('list-type') && [200, '<ListBucketResult></ListBucketResult>'];
const deniesOtherKeys = ({ url }) => url.pathname.endsWith('-probe') && refusal(403, 'AccessDenied');

test.each([
  ['ignores If-Match', () => undefined, {}],
  ['does not implement If-Match', ({ headers }) => headers['if-match'] && refusal(501, 'NotImplemented'), {}],
  ['cannot be tested', deniesOtherKeys, {}],
  ['ignores the condition of the lock file', () => undefined, { use_lockfile: true }],
])('a write needs consent if the server %s', async (_, answer, settings) => {
  const s3 = await s3With((request) => listsNothing(request) || answer(request), settings);
  await editOn(s3, { dryRun: true });
  expect(s3.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
  await expect(editOn(s3)).rejects.toThrow('--allow-unguarded-write');
  expect(s3.requests.filter(({ method, url }) => method !== 'GET' && url.pathname === '/states/app')).toEqual([]);
  expect([...s3.objects]).toEqual([['/states/app', STATE]]);
  expect((await editOn(s3, { allowUnguardedWrite: true })).written).toBe(true);
  expect([...s3.objects.keys()]).toEqual(['/states/app']);
});

test("a lock file that cannot be tested is trusted, and someone else's is not overwritten", async () => {
  const s3 = await s3With((request) => listsNothing(request) || deniesOtherKeys(request), { use_lockfile: true });
  expect((await editOn(s3)).written).toBe(true);
  s3.objects.set('/states/app.tflock', '{"ID":"theirs","Who":"ci"}');
  await expect(editOn(s3)).rejects.toThrow('is locked by ci');
  expect(s3.objects.get('/states/app.tflock')).toContain('theirs');
});

test.each([
  [undefined, true],
  ['https://s3.eu-west-1.amazonaws.com', true],
  ['https://bucket.vpce-1a2b-3c4d.s3.us-east-1.vpce.amazonaws.com', true],
  ['https://s3-minio-1.us-east-1.elb.amazonaws.com', false],
  ['https://s3.amazonaws.com.example.test', false],
])('the endpoint %s is of AWS: %s', (endpoint, expected) => {
  expect(isOfAws(endpoint)).toBe(expected);
});

test('a lock and a write whose answers are lost still complete', async () => {
  const seen = new Set();
  const loseFirstAnswer = ({ method, url, body }, objects) => {
    if (method !== 'PUT') return undefined;
    if (seen.has(url.pathname)) return refusal(412, 'PreconditionFailed');
    seen.add(url.pathname);
    objects.set(url.pathname, String(body));
    return 'cut';
  };
  const { store, objects } = await s3With(loseFirstAnswer, { use_lockfile: true });
  await overwrite(store, 'new');
  expect([...objects]).toEqual([['/states/app', 'new']]);
});

test('a lock that a retry meets, and that cannot be read, may be our own', async () => {
  const replies = ['cut', refusal(412, 'PreconditionFailed'), refusal(403, 'AccessDenied')];
  const { store } = await s3With(() => replies.shift(), { use_lockfile: true });
  await expect(overwrite(store, 'new')).rejects.toThrow(/may have been taken.*force-unlock/);
});

test("a lock that has become someone else's is left alone", async () => {
  const { store, objects } = await s3With(() => undefined, { use_lockfile: true });
  await overwrite(store, 'new', () => void objects.set('/states/app.tflock', '{"ID":"theirs"}'));
  expect(await store.heldLock()).toMatchObject({ id: 'theirs' });
});

test("the customer's key goes with every read and put, and the ACL with every put", async () => {
  const key = Buffer.alloc(32, 1).toString('base64');
  const settings = { encrypt: true, sse_customer_key: key, acl: 'bucket-owner-full-control', use_lockfile: true };
  const { store, requests } = await s3With(() => undefined, settings);
  await overwrite(store, 'new');
  const sent = requests.map(({ method, headers }) => [
    method,
    headers['x-amz-server-side-encryption-customer-key'],
    headers['x-amz-acl'],
  ]);
  const [put, get] = [
    ['PUT', key, settings.acl],
    ['GET', key, undefined],
  ];
  expect(sent).toEqual([put, get, put, get, ['DELETE', undefined, undefined]]);
});
