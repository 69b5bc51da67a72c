// The one HTTP client of all direct backends, and of their vendors' SDKs.
import { STATUS_CODES } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Environment } from '../../support/environment';
import { DoctorError } from '../../support/errors';
import { agentsFor, type ConnectionOptions } from './agents';
import { NoAnswer } from './errors';
import { type Answer, type Exchange, exchange } from './exchange';

export interface HttpOptions extends ConnectionOptions {
  /** How often a repeatable request is tried again. Default 2. */
  readonly retries?: number;
  /** The wait before the first retry, in milliseconds. It doubles each time. */
  readonly firstWait?: number;
  /** How long the server may stay silent, in milliseconds. */
  readonly patience?: number;
}

export interface HttpRequest {
  /** Default GET. */
  readonly method?: string;
  readonly url: string | URL;
  readonly headers?: Readonly<Record<string, string>>;
  readonly body?: Buffer | string;
  /** Whether it is harmless to send twice. Default: only GET and HEAD are. */
  readonly isRepeatable?: boolean;
}

export interface HttpResponse extends Answer {
  /** An earlier try failed, and may have taken effect all the same. */
  readonly wasRepeated: boolean;
}

export interface HttpClient {
  /** Retries and follows redirects. Any status is a response; it throws `NoAnswer` if there is none. */
  request(request: HttpRequest): Promise<HttpResponse>;
  /** Retries without following redirects, for a signed request. `isPassing` tells further answers worth a retry. */
  repeat(request: Exchange, retries: number, isPassing: (answer: Answer) => boolean): Promise<HttpResponse>;
  /** Does neither, for an SDK that does both itself. */
  send(request: Exchange): Promise<Answer>;
}

const MOST_RETRIES = 10;
const MOST_REDIRECTS = 10;
const LONGEST_WAIT = 30_000;
const PASSING_STATUSES = [408, 429, 500, 502, 503, 504];
const PASSING_FAULTS = ['ECONNREFUSED', 'ECONNRESET', 'EPIPE', 'ETIMEDOUT', 'EAI_AGAIN'];
/** Any other header may hold a credential, so it does not follow a redirect to another server. */
const HARMLESS_HEADER = /^(accept|content-type|content-md5|user-agent)$/i;

export function httpClient(options: HttpOptions, env: Environment): HttpClient {
  const { retries = 2, firstWait = 250, patience = 30_000 } = options;
  const agentFor = agentsFor(options, env);
  const send: HttpClient['send'] = async (request) => exchange(request, await agentFor(request.url), patience);

  async function follow(request: Exchange, redirectsLeft = MOST_REDIRECTS): Promise<Answer> {
    const answer = await send(request);
    const next = redirectsLeft > 0 && redirected(request, answer);
    return next ? follow(next, redirectsLeft - 1) : answer;
  }

  async function retried(
    attempt: () => Promise<Answer>,
    mostRetries: number,
    isPassing?: (answer: Answer) => boolean,
  ): Promise<HttpResponse> {
    let mayHaveArrived = false;
    for (let retry = 0; ; retry++) {
      const isLast = retry >= Math.min(mostRetries, MOST_RETRIES);
      const answer = await attempt().catch((error) => {
        if (!(error instanceof NoAnswer)) throw error;
        mayHaveArrived ||= error.mayHaveArrived;
        if (isLast || !PASSING_FAULTS.includes(error.code ?? ''))
          throw new NoAnswer(error.message, error.code, mayHaveArrived);
      });
      if (answer && (isLast || !(PASSING_STATUSES.includes(answer.status) || isPassing?.(answer)))) {
        return { ...answer, wasRepeated: retry > 0 };
      }
      if (answer) mayHaveArrived = true;
      const askedWait = Number(answer?.headers['retry-after']) * 1000;
      await sleep(Math.min(askedWait || firstWait * 2 ** retry, LONGEST_WAIT));
    }
  }

  return {
    async request({ method = 'GET', url, headers = {}, body, isRepeatable = isReading(method) }) {
      const request = { method, url: new URL(url), headers, body: typeof body === 'string' ? Buffer.from(body) : body };
      return retried(() => follow(request), isRepeatable ? retries : 0);
    },
    repeat: (request, mostRetries, isPassing) => retried(() => send(request), mostRetries, isPassing),
    send,
  };
}

const isReading = (method: string): boolean => method === 'GET' || method === 'HEAD';

/** Other redirects would turn a write into a GET, and its success would be mistaken for the write's. */
function redirected(request: Exchange, { status, headers: { location } }: Answer): Exchange | undefined {
  const followed = isReading(request.method) ? [301, 302, 303, 307, 308] : [307, 308];
  if (!followed.includes(status) || !location || !URL.canParse(location, request.url.href)) return undefined;
  const url = new URL(location, request.url);
  if (url.protocol !== 'https:' && url.protocol !== request.url.protocol) return undefined;
  const isUpgrade = !url.port && !request.url.port && url.hostname === request.url.hostname;
  const isSameServer = url.origin === request.url.origin || isUpgrade;
  const kept = Object.entries(request.headers).filter(([name]) => isSameServer || HARMLESS_HEADER.test(name));
  return { ...request, url, headers: Object.fromEntries(kept) };
}

/** The server turned down the only try that was made, so nothing changed. */
export const isRefusal = ({ status, wasRepeated }: HttpResponse): boolean =>
  status >= 400 && status < 500 && !wasRepeated;

/** "403 Forbidden" */
export const statusText = ({ status }: Pick<Answer, 'status'>): string =>
  `${status} ${STATUS_CODES[status] ?? ''}`.trim();

/** The body is left out, since a server may echo the request in it. */
export const unexpectedStatus = (action: string, answer: Pick<Answer, 'status'>): DoctorError =>
  new DoctorError(`cannot ${action}: the server answered ${statusText(answer)}.`);
