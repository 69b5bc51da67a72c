import { DoctorError } from '../../support/errors';
import { SignInFailed } from '../direct/errors';
import { type HttpResponse, isRefusal as isRefusingResponse } from '../direct/http-client';

/** An answer that is no success. Its text can hold keys and signed requests, so only its code is ever shown. */
export class AwsError extends Error {
  constructor(
    readonly code: string,
    readonly response: HttpResponse,
  ) {
    super(`${response.status} ${code}`.trim());
  }
}

const BAD_CREDENTIALS =
  /^(InvalidAccessKeyId|SignatureDoesNotMatch|ExpiredToken|InvalidToken|UnrecognizedClient|InvalidSignature)/;

const HINTS: Record<string, string> = {
  NoSuchBucket: 'The bucket does not exist.',
  ResourceNotFoundException: 'The DynamoDB table does not exist.',
  RequestTimeTooSkewed: "This machine's clock is wrong.",
};

export const statusOf = (error: unknown): number => (error instanceof AwsError ? error.response.status : 0);

/** The server turned down the only try that was made, so nothing changed. */
export const isRefusal = (error: unknown): boolean =>
  error instanceof AwsError &&
  (isRefusingResponse(error.response) || (statusOf(error) === 501 && !error.response.wasRepeated));

export const signInFailed = (cause: string): SignInFailed => new SignInFailed(`cannot sign in to AWS: ${cause}`);

export function failure(action: string, error: unknown): Error {
  if (!(error instanceof AwsError)) return error as Error;
  if (BAD_CREDENTIALS.test(error.code)) {
    return signInFailed(`the credentials were refused (${error.code}). Log in as you would for a plan.`);
  }
  const region = String(error.response.headers['x-amz-bucket-region'] ?? '');
  const isElsewhere = [301, 307, 400].includes(statusOf(error)) && /^[\w-]+$/.test(region);
  const hint = HINTS[error.code] ?? (isElsewhere ? `The bucket is in the region ${region}.` : '');
  return new DoctorError(`cannot ${action}: the server answered ${error.message}. ${hint}`.trim());
}

/** For a promise's `catch`. */
export const failsTo =
  (action: string) =>
  (error: unknown): never => {
    throw failure(action, error);
  };
