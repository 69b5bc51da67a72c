// Words the SDK's errors. Their own messages can hold keys, tokens and signed requests, so only their code is shown.
import { DoctorError } from '../../support/errors';
import { SignInFailed } from '../direct/errors';

interface SdkError extends Error {
  readonly $metadata?: { readonly httpStatusCode?: number; readonly attempts?: number };
  readonly $response?: { readonly headers?: Record<string, string> };
}

const BAD_CREDENTIALS =
  /^(InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|InvalidClientTokenId|UnrecognizedClient|InvalidSignature)/;

const HINTS: Record<string, string> = {
  NoSuchBucket: 'The bucket does not exist.',
  ResourceNotFoundException: 'The DynamoDB table does not exist.',
  RequestTimeTooSkewed: "This machine's clock is wrong.",
};

export const nameOf = (error: unknown): string => (error as Error).name;

export const statusOf = (error: unknown): number => (error as SdkError).$metadata?.httpStatusCode ?? 0;

/** The server turned down the only try that was made, so nothing changed. */
export function isRefusal(error: unknown): boolean {
  const status = statusOf(error);
  return ((status >= 300 && status < 500) || status === 501) && ((error as SdkError).$metadata?.attempts ?? 1) === 1;
}

/** "403 AccessDenied" */
export const answerIn = (error: unknown): string =>
  [statusOf(error), /^[\w.]{1,60}$/.test(nameOf(error)) && nameOf(error)].filter(Boolean).join(' ');

export const signInFailed = (cause: string): SignInFailed => new SignInFailed(`cannot sign in to AWS: ${cause}`);

export function failure(action: string, error: unknown): DoctorError {
  if (error instanceof DoctorError) return error;
  if (BAD_CREDENTIALS.test(nameOf(error))) {
    return signInFailed(`the credentials were refused (${nameOf(error)}). Log in as you would for a plan.`);
  }
  if (!statusOf(error)) return new DoctorError(`cannot ${action}: the request failed (${answerIn(error)}).`);
  const region = (error as SdkError).$response?.headers?.['x-amz-bucket-region'];
  const isElsewhere = region && [301, 307, 400].includes(statusOf(error)) && /^[\w-]+$/.test(region);
  const hint = HINTS[nameOf(error)] ?? (isElsewhere ? `The bucket is in the region ${region}.` : '');
  return new DoctorError(`cannot ${action}: the server answered ${answerIn(error)}. ${hint}`.trim());
}

/** For a promise's `catch`. */
export const failsTo =
  (action: string) =>
  (error: unknown): never => {
    throw failure(action, error);
  };
