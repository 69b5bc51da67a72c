// The SDK's errors hold the request, with its signature. Only their status and code are passed on.
import { DoctorError } from '../../support/errors';

export const statusOf = (error: unknown): number | undefined => (error as { statusCode?: number }).statusCode;

/** Azure's name for what went wrong, such as BlobNotFound. */
export function azureCodeOf(error: unknown): string {
  const { details, code } = error as { details?: { errorCode?: string }; code?: string };
  return /^\w+$/.exec(details?.errorCode ?? code ?? '')?.[0] ?? '';
}

/** Words a refusal by Azure as "cannot `action`: cause". Any other error is returned as it is. */
export function failure(action: string, error: unknown, Kind = DoctorError): unknown {
  const status = statusOf(error);
  return status ? new Kind(`cannot ${action}: Azure answered ${`${status} ${azureCodeOf(error)}`.trim()}.`) : error;
}
