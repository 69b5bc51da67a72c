// Signed requests to S3 and DynamoDB. The SDK signs them; its clients take longer to load than a whole check.
import { orElse } from '../../support/errors';
import { type Json, parseJson, stringAt } from '../../support/json';
import type { BackendContext } from '../direct/backend';
import type { HttpResponse } from '../direct/http-client';
import { AwsError } from './failures';
import { buildQueryString, parseXML, Sha256, SignatureV4 } from './sdk';
import type { ServiceAddress } from './services';
import type { Session } from './sign-in';

export type Headers = Readonly<Record<string, string | undefined>>;

export interface ApiRequest {
  readonly method?: string;
  /** Escaped already. */
  readonly path?: string;
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly headers?: Headers;
  readonly body?: Buffer;
}

/** Throws `AwsError` for any answer but a success. Every request must be harmless to send twice. */
export type Api = (request: ApiRequest) => Promise<HttpResponse>;

export function apiAt(
  service: 's3' | 'dynamodb',
  url: URL,
  { region, maxAttempts, connection }: ServiceAddress,
  { credentials }: Session,
  { http }: BackendContext,
): Api {
  const client = http(connection);
  const signer = new SignatureV4({ service, region, credentials, sha256: Sha256, uriEscapePath: service !== 's3' });
  return async ({ method = 'GET', path: ownPath = '', query: ownQuery, headers: ownHeaders, body }) => {
    const [path, query] = [url.pathname.replace(/\/$/, '') + ownPath || '/', defined(ownQuery)];
    const { protocol, hostname, host } = url;
    const unsigned = { method, protocol, hostname, path, query, headers: { ...defined(ownHeaders), host }, body };
    const { headers } = await signer.sign(unsigned);
    const target = [path, buildQueryString(query)].filter(Boolean).join('?');
    const response = await client.repeat({ method, url, path: target, headers, body }, maxAttempts - 1, isThrottled);
    if (response.status < 300) return response;
    throw new AwsError(codeIn(response), response);
  };
}

/** Undefined if the answer is not XML. */
export const xmlIn = ({ body }: Pick<HttpResponse, 'body'>): Json | undefined =>
  orElse(undefined, () => parseXML(body.toString()));

function codeIn(answer: Pick<HttpResponse, 'body'>): string {
  const ofDynamoDb = stringAt(parseJson(answer.body.toString()), '__type')?.replace(/.*#/, '');
  const code = ofDynamoDb ?? stringAt(xmlIn(answer), 'Error', 'Code') ?? '';
  return /^[\w.]{1,60}$/.test(code) ? code : '';
}

/** DynamoDB reports throttling with status 400, like any bad request. */
const isThrottled = (answer: Pick<HttpResponse, 'status' | 'body'>): boolean =>
  answer.status === 400 && /^(Throttling|ProvisionedThroughput|RequestLimit|RequestTimeout)/.test(codeIn(answer));

const defined = (values: Headers = {}): Record<string, string> =>
  Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Record<string, string>;
