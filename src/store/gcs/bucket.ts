// The few calls of Cloud Storage's JSON API that a state needs.
import { createHash, randomUUID } from 'node:crypto';
import { DoctorError } from '../../support/errors';
import { isObject, type JsonObject, listAt, parseJson, stringAt } from '../../support/json';
import { ListingDenied, SignInFailed } from '../direct/errors';
import { type HttpClient, type HttpResponse, unexpectedStatus } from '../direct/http-client';
import type { Authorize } from './sign-in';

type Strings = Record<string, string>;

export interface StoredObject {
  readonly bytes: Buffer;
  readonly generation: string;
  /** What the API calls the object resource. */
  readonly description: JsonObject;
}

const READ_TRIES = 3;

export class Bucket {
  constructor(
    private readonly http: HttpClient,
    private readonly authorize: Authorize,
    /** Ends with a slash. */
    readonly endpoint: string,
    readonly name: string,
  ) {}

  async list(query: Strings, action: string): Promise<JsonObject[]> {
    const items: JsonObject[] = [];
    let pageToken: string | undefined;
    do {
      const response = await this.send('GET', this.objects, { ...query, ...(pageToken && { pageToken }) });
      if (response.status === 403) throw new ListingDenied(unexpectedStatus(action, response).message);
      const page = answerIn(response, action);
      items.push(...listAt(page, 'items').filter(isObject));
      pageToken = stringAt(page, 'nextPageToken');
    } while (pageToken);
    return items;
  }

  /** The bytes and the description are of one generation, even if the object is replaced between the two requests. */
  async read(object: string, keyHeaders: Strings = {}): Promise<StoredObject | undefined> {
    for (let tries = 0; tries < READ_TRIES; tries++) {
      const response = await this.send('GET', this.pathOf(object), {}, keyHeaders);
      if (response.status === 404) {
        if (!/bucket does not exist/i.test(response.body.toString())) return undefined;
        throw new DoctorError(`the bucket ${this.name} does not exist`);
      }
      const description = answerIn(response, `read ${object}`);
      const generation = String(description.generation);
      const bytes = await this.download(object, generation, keyHeaders);
      if (bytes) return { bytes, generation, description };
    }
    throw new DoctorError(`${object} keeps changing while it is read`);
  }

  async download(object: string, generation: string, keyHeaders: Strings): Promise<Buffer | undefined> {
    const response = await this.send('GET', this.pathOf(object), { alt: 'media', generation }, keyHeaders);
    if (response.status === 200) return response.body;
    if (response.status === 404) return undefined;
    if (/CustomerEncryption/i.test(response.body.toString())) {
      throw new DoctorError(`cannot read ${object}: "encryption_key" is not the key that it was written with`);
    }
    throw unexpectedStatus(`read ${object}`, response);
  }

  /** `query` must hold a precondition, which is what makes it safe to send twice. */
  upload(description: JsonObject, bytes: Buffer, query: Strings, keyHeaders: Strings = {}): Promise<HttpResponse> {
    const boundary = randomUUID();
    const checked = JSON.stringify({ ...description, md5Hash: createHash('md5').update(bytes).digest('base64') });
    const start = (type: unknown): string => `--${boundary}\r\nContent-Type: ${type}\r\n\r\n`;
    const body = Buffer.concat([
      Buffer.from(`${start('application/json')}${checked}\r\n${start(description.contentType ?? 'application/json')}`),
      bytes,
      Buffer.from(`\r\n--${boundary}--\r\n`),
    ]);
    const headers = { ...keyHeaders, 'content-type': `multipart/related; boundary=${boundary}` };
    return this.send(
      'POST',
      `/upload/storage/v1/${this.objects}`,
      { uploadType: 'multipart', ...query },
      headers,
      body,
    );
  }

  remove(object: string, ifGenerationMatch: string): Promise<HttpResponse> {
    return this.send('DELETE', this.pathOf(object), { ifGenerationMatch });
  }

  private get objects(): string {
    return `b/${encodeURIComponent(this.name)}/o`;
  }

  private pathOf(object: string): string {
    return `${this.objects}/${encodeURIComponent(object)}`;
  }

  private async send(
    method: string,
    path: string,
    query: Strings,
    own: Strings = {},
    body?: Buffer,
  ): Promise<HttpResponse> {
    const url = new URL(path, this.endpoint);
    url.search = String(new URLSearchParams(query));
    const headers = { ...own, ...(await this.authorize()) };
    const response = await this.http.request({ method, url: url.href, headers, body, isRepeatable: true });
    if (response.status !== 401) return response;
    throw new SignInFailed('cannot sign in to Google Cloud: the access token was refused. It may have expired.');
  }
}

export function answerIn(response: HttpResponse, action: string): JsonObject {
  if (response.status !== 200) throw unexpectedStatus(action, response);
  const answer = parseJson(response.body.toString());
  if (!isObject(answer)) throw new DoctorError(`cannot ${action}: the server does not answer as Cloud Storage does`);
  return answer;
}
