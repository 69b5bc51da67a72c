// The API of HCP Terraform and Terraform Enterprise, found by service discovery.
import { DoctorError } from '../../support/errors';
import { type Json, listAt, parseJson, stringAt, valueAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import { ListingDenied, SignInFailed } from '../direct/errors';
import { type HttpClient, type HttpResponse, unexpectedStatus } from '../direct/http-client';
import { hostSettings } from './cli-configuration';

const MEDIA_TYPE = 'application/vnd.api+json';

export async function openApi(context: BackendContext, host: string): Promise<Api> {
  const { token, services } = await hostSettings(context, host);
  const http = context.http();
  const url = `https://${host}/.well-known/terraform.json`;
  const offered =
    (services as Json | undefined) ??
    (await context.once(['hcp discovery', host, token], async () => {
      const response = await http.request({ url, headers: { authorization: `Bearer ${token}` } });
      return documentIn(response, `discover the services of ${host}`);
    }));
  const service = stringAt(offered, context.type === 'cloud' ? 'tfe.v2' : 'tfe.v2.1');
  if (!service || !URL.canParse(service, url)) throw new DoctorError(`${host} does not offer the API of HCP Terraform`);
  return new Api(http, host, new URL(service.replace(/\/?$/, '/'), url).href, token);
}

export class Api {
  constructor(
    private readonly http: HttpClient,
    readonly host: string,
    private readonly base: string,
    private readonly token: string,
  ) {}

  get(path: string, query: Record<string, string> = {}): Promise<HttpResponse> {
    const search = String(new URLSearchParams(query));
    return this.send('GET', search ? `${path}?${search}` : path, true);
  }

  post(path: string, body: Json | undefined, { isRepeatable }: { isRepeatable: boolean }): Promise<HttpResponse> {
    return this.send('POST', path, isRepeatable, body === undefined ? undefined : JSON.stringify(body));
  }

  /** Every page. The server answers 404 to a token that may not look. */
  async list(path: string, query: Record<string, string>, action: string): Promise<Json[]> {
    const items: Json[] = [];
    for (let page = 1; ; ) {
      const response = await this.get(path, { ...query, 'page[number]': String(page), 'page[size]': '100' });
      if (response.status === 403 || response.status === 404) {
        throw new ListingDenied(unexpectedStatus(action, response).message);
      }
      const document = documentIn(response, action);
      items.push(...listAt(document, 'data'));
      const next = valueAt(document, 'meta', 'pagination', 'next-page');
      if (typeof next !== 'number' || next <= page) return items;
      page = next;
    }
  }

  /** The URL is pre-signed, so no token is sent with it. */
  upload(url: string, body: Buffer): Promise<HttpResponse> {
    const headers = { 'content-type': 'application/octet-stream' };
    return this.http.request({ method: 'PUT', url: new URL(url, this.base).href, headers, body, isRepeatable: true });
  }

  private async send(method: string, path: string, isRepeatable: boolean, body?: string): Promise<HttpResponse> {
    const headers = {
      authorization: `Bearer ${this.token}`,
      accept: `${MEDIA_TYPE}, application/json`,
      ...(method === 'POST' && { 'content-type': MEDIA_TYPE }),
    };
    const response = await this.http.request({
      method,
      url: new URL(path, this.base).href,
      headers,
      body,
      isRepeatable,
    });
    if (response.status === 401) throw new SignInFailed(`${this.host} refused the token. It may have expired.`);
    return response;
  }
}

export function documentIn(response: HttpResponse, action: string): Json {
  if (response.status >= 300) throw unexpectedStatus(action, response);
  const document = parseJson(response.body.toString());
  if (document === undefined) throw new DoctorError(`cannot ${action}: the answer is not JSON`);
  return document;
}

export const attributeIn = (item: Json | undefined, name: string): string | undefined =>
  stringAt(item, 'attributes', name);
