// Lets the Azure SDKs send through our HTTP client, which has the deadlines, the retries, the proxy and the CA bundle.
import { Readable } from 'node:stream';
import type { TokenCredentialOptions } from '@azure/identity';
import type { HttpOperationResponse, IHttpClient } from '@azure/storage-blob';
import type { HttpClient } from '../direct/http-client';

export const storageTransport = (http: HttpClient): IHttpClient => ({
  async sendRequest(request): Promise<HttpOperationResponse> {
    const { method, url, body } = request;
    // Asking again for a lease with the same id does no harm. Any other change might be made twice.
    const isRepeatable = method === 'GET' || method === 'HEAD' || request.headers.contains('x-ms-lease-action');
    const response = await http.request({ method, url, body, headers: request.headers.toJson(), isRepeatable });
    const headers = request.headers.clone();
    for (const name of headers.headerNames()) headers.remove(name);
    for (const [name, value] of Object.entries(response.headers)) headers.set(name, String(value));
    const content = request.streamResponseStatusCodes?.has(response.status)
      ? { readableStreamBody: Readable.from([response.body], { objectMode: false }) }
      : { bodyAsText: response.body.toString() };
    return { request, status: response.status, headers, ...content };
  },
});

/** The SDK rewords a network failure until its cause is lost, so `onFailure` is told of it first. */
export const signInTransport = (
  http: HttpClient,
  onFailure: (error: unknown) => void,
): TokenCredentialOptions['httpClient'] => ({
  async sendRequest(request) {
    const { method, url, headers } = request;
    const body = request.body as string | undefined;
    try {
      const response = await http.request({ method, url, body, headers: headers.toJSON(), isRepeatable: true });
      // The SDK does not export its class for headers.
      const received = new (headers.constructor as new (raw: unknown) => typeof headers)(response.headers);
      return { request, status: response.status, headers: received, bodyAsText: response.body.toString() };
    } catch (error) {
      onFailure(error);
      throw error;
    }
  },
});
