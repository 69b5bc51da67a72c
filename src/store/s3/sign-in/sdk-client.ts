// Has the SDK's clients for signing in use our HTTP client, and take no option from `process.env`.
import { Readable } from 'node:stream';
import type { BackendContext } from '../../direct/backend';
import type { HttpClient } from '../../direct/http-client';
import { buildQueryString } from '../sdk';
import type { ServiceAddress } from '../services';

/** What the constructor of any of the SDK's clients takes. */
export const clientOptions = ({ connection, ...address }: ServiceAddress, context: Pick<BackendContext, 'http'>) => ({
  ...address,
  requestHandler: requestHandler(context.http(connection)),
  ignoreConfiguredEndpointUrls: true,
  // In its "auto" mode the SDK would ask the instance metadata service for the region.
  defaultsMode: 'standard' as const,
  retryMode: 'standard',
  authSchemePreference: [],
  userAgentAppId: 'tfdoctor',
});

interface SdkRequest {
  readonly method: string;
  readonly protocol: string;
  readonly hostname: string;
  readonly port?: number;
  readonly path: string;
  readonly query: Record<string, string | string[] | null>;
  readonly headers: Record<string, string>;
  readonly body?: string | Uint8Array;
}

const requestHandler = (client: HttpClient) => ({
  async handle({ method, protocol, hostname, port, path, query, headers, body }: SdkRequest) {
    const answer = await client.send({
      method,
      url: new URL(`${protocol}//${hostname}${port ? `:${port}` : ''}`),
      path: [path, buildQueryString(query)].filter(Boolean).join('?'),
      headers,
      body: body === undefined ? undefined : bytesOf(body),
    });
    const stream = Readable.from([answer.body], { objectMode: false });
    return { response: { statusCode: answer.status, headers: answer.headers, body: stream } };
  },
});

const bytesOf = (body: string | Uint8Array): Buffer =>
  typeof body === 'string' ? Buffer.from(body) : Buffer.from(body.buffer, body.byteOffset, body.byteLength);
