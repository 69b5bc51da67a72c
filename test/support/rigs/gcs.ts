// As much of Cloud Storage as Terraform, OpenTofu and we use: one bucket with versioning, and short pages.
import { createHash } from 'node:crypto';
import { standIn } from '../loopback';

const PAGE_SIZE = 2;
const refusal = (code, message) => [code, { error: { code, message } }];

export function cloudStorage() {
  const versions = [];
  let lastGeneration = 1_700_000_000_000_000;
  const live = (name) => versions.find(({ description }) => description.name === name && !description.timeDeleted);

  function remove(name) {
    const old = live(name);
    if (old) old.description.timeDeleted = new Date().toISOString();
  }

  function put(name, content, fields = {}) {
    const bytes = Buffer.from(content);
    remove(name);
    const description = {
      ...fields,
      name,
      bucket: 'states',
      generation: String(++lastGeneration),
      size: String(bytes.length),
      md5Hash: createHash('md5').update(bytes).digest('base64'),
      timeCreated: new Date().toISOString(),
    };
    versions.push({ description, bytes });
    return description;
  }

  function list(query) {
    const prefix = query.get('prefix') ?? '';
    const items = versions
      .map(({ description }) => description)
      .filter(({ name, timeDeleted }) => name.startsWith(prefix) && (query.get('versions') === 'true' || !timeDeleted))
      .filter(({ name }) => !query.get('delimiter') || !name.slice(prefix.length).includes('/'));
    const end = Number(query.get('pageToken') ?? 0) + PAGE_SIZE;
    return [200, { items: items.slice(end - PAGE_SIZE, end), ...(end < items.length && { nextPageToken: `${end}` }) }];
  }

  const isStale = (name, query) =>
    query.has('ifGenerationMatch') && query.get('ifGenerationMatch') !== (live(name)?.description.generation ?? '0');

  function upload({ url: { searchParams: query }, headers, body }) {
    const parts = body.toString('latin1').split(`--${headers['content-type'].split('boundary=')[1]}`);
    const [json, bytes] = parts
      .slice(1, 3)
      .map((part) => Buffer.from(part.slice(part.indexOf('\r\n\r\n') + 4, -2), 'latin1'));
    const fields = JSON.parse(json);
    if (isStale(fields.name, query)) return refusal(412, 'At least one of the pre-conditions did not hold.');
    if (fields.md5Hash && fields.md5Hash !== createHash('md5').update(bytes).digest('base64'))
      return refusal(400, 'MD5');
    const keySha256 = headers['x-goog-encryption-key-sha256'];
    if (keySha256) fields.customerEncryption = { encryptionAlgorithm: 'AES256', keySha256 };
    if (query.has('kmsKeyName')) fields.kmsKeyName = `${query.get('kmsKeyName')}/cryptoKeyVersions/1`;
    return [200, put(fields.name, bytes, fields)];
  }

  function answer(request) {
    const { method, url, headers } = request;
    const query = url.searchParams;
    if (!headers.authorization || headers.authorization === 'Bearer expired')
      return refusal(401, 'Invalid Credentials');
    if (method !== 'GET' && headers.authorization === 'Bearer reader') return refusal(403, 'Denied');
    // Go downloads from /BUCKET/OBJECT.
    const viaApi = /\/storage\/v1\/b\/([^/]+)\/o\/?(.*)/.exec(url.pathname);
    const [bucket, name] = (viaApi ?? /^\/([^/]*)\/?(.*)/.exec(url.pathname)).slice(1).map(decodeURIComponent);
    if (bucket !== 'states') return refusal(404, 'The specified bucket does not exist.');
    if (!name) return method === 'POST' ? upload(request) : list(query);
    const wanted = query.get('generation');
    const found = wanted ? versions.find(({ description }) => description.generation === wanted) : live(name);
    if (!found) return refusal(404, `No such object: states/${name}`);
    if (isStale(name, query)) return refusal(412, 'At least one of the pre-conditions did not hold.');
    if (method === 'DELETE') return remove(name) ?? [204];
    if (viaApi && query.get('alt') !== 'media') return [200, found.description];
    if (found.description.customerEncryption?.keySha256 !== headers['x-goog-encryption-key-sha256']) {
      return refusal(400, 'resourceIsEncryptedWithCustomerEncryptionKey');
    }
    return [
      200,
      found.bytes,
      { 'content-length': found.bytes.length, 'x-goog-generation': found.description.generation },
    ];
  }
  return { answer, put, live, remove };
}

export async function gcsRig() {
  const storage = cloudStorage();
  const server = await standIn(storage.answer);
  const endpoint = `http://${server.host}/storage/v1/`;
  return {
    type: 'gcs',
    env: { GOOGLE_OAUTH_ACCESS_TOKEN: 'made-up-writer' },
    readOnly: { env: { GOOGLE_OAUTH_ACCESS_TOKEN: 'reader' } },
    settings: (name) => ({ bucket: 'states', prefix: name, storage_custom_endpoint: endpoint }),
    put: (name, text) => storage.put(`${name}/default.tfstate`, text),
    get: (name) => storage.live(`${name}/default.tfstate`)?.bytes.toString(),
    isLocked: (name) => Boolean(storage.live(`${name}/default.tflock`)),
    hasVersions: true,
    hasHeldLock: true,
    storage,
    server,
    stop: server.stop,
  };
}
