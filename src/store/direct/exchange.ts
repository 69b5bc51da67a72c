// One request and its whole answer, within a deadline.
import { type Agent, type IncomingHttpHeaders, request } from 'node:http';
import { codeOf, DoctorError } from '../../support/errors';
import { NoAnswer } from './errors';

export interface Exchange {
  readonly method: string;
  readonly url: URL;
  /** The path and query to send, where the URL's own would have been normalised. */
  readonly path?: string;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Buffer;
}

export interface Answer {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: Buffer;
}

const LONGEST_MILLISECONDS = 15 * 60_000;
/** An upload gets time in proportion to its size, at this slow rate. */
const UPLOAD_BYTES_PER_MILLISECOND = 50;

const CAUSES: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: 'the connection was cut',
  EPIPE: 'the connection was cut',
  ENOTFOUND: 'its name is not known',
  EAI_AGAIN: 'its name could not be looked up',
  ENETUNREACH: 'the network is unreachable',
  EHOSTUNREACH: 'the host is unreachable',
  ETIMEDOUT: 'it did not answer in time',
};

const BEFORE_SENDING = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'ENETUNREACH', 'EHOSTUNREACH'];

/** Gives up once the server has been silent for `patience` milliseconds. */
export function exchange({ method, url, path, headers, body }: Exchange, agent: Agent, patience: number) {
  const timers: NodeJS.Timeout[] = [];
  return new Promise<Answer>((resolve, reject) => {
    const fail = (error: unknown): void => reject(noAnswer(url, codeOf(error)));
    const invalid = Object.keys(headers).find((name) => /[^\t -~\x80-\xff]/.test(headers[name] ?? ''));
    if (invalid) {
      throw new DoctorError(
        `the header "${invalid}" cannot be sent. Look for a line break in the backend's credentials.`,
      );
    }
    const length = body && { 'content-length': String(body.length) };
    const options = { method, agent, headers: { ...headers, ...length }, ...(path && { path }) };
    const sent = (url.protocol === 'https:' ? secureRequest() : request)(url, options);
    const giveUp = (): void => {
      fail({ code: 'ETIMEDOUT' });
      sent.destroy();
    };
    const silence = setTimeout(giveUp, patience + (body?.length ?? 0) / UPLOAD_BYTES_PER_MILLISECOND);
    timers.push(silence, setTimeout(giveUp, LONGEST_MILLISECONDS));
    // The agent would hand on a proxy's refusal as the server's answer, and a 404 would pass for "no state".
    sent.on('proxyConnect', ({ statusCode }) => {
      if (statusCode === 200) return;
      reject(new NoAnswer(`cannot reach ${url.host}: the proxy answered ${statusCode}.`, 'ECONNREFUSED', false));
    });
    sent.on('error', fail).on('response', (response) => {
      const chunks: Buffer[] = [];
      response.on('error', fail).on('data', (chunk: Buffer) => {
        chunks.push(chunk);
        silence.refresh();
      });
      response.on('end', () =>
        resolve({ status: response.statusCode ?? 0, headers: response.headers, body: Buffer.concat(chunks) }),
      );
    });
    sent.end(body);
  }).finally(() => timers.forEach(clearTimeout));
}

const secureRequest = (): typeof request => (require('node:https') as typeof import('node:https')).request;

/** Names only the host, since the rest of an address may hold a credential. */
function noAnswer({ host }: URL, code = 'unknown'): NoAnswer {
  const isUntrusted = /CERT|SIGNATURE|ISSUER/.test(code);
  const cause = isUntrusted
    ? `its certificate is not trusted (${code}). SSL_CERT_FILE names the certificates to trust`
    : (CAUSES[code] ?? `the connection failed (${code})`);
  return new NoAnswer(`cannot reach ${host}: ${cause}.`, code, !isUntrusted && !BEFORE_SENDING.includes(code));
}
