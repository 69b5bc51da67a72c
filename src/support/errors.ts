/** A failure that the user can act on. Its message names the file and the cause, and never quotes a stored value. */
export class DoctorError extends Error {
  override name = 'DoctorError';
}

const SYSTEM_CAUSES: Record<string, string> = {
  EACCES: 'permission denied',
  EBUSY: 'another process has locked it',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would exceed the size limit of this process',
  EISDIR: 'it is a directory',
  ENOENT: 'no such file or directory',
  ENOSPC: 'the disk is full',
  ENOTDIR: 'part of the path is not a directory',
  EPERM: 'operation not permitted',
  EROFS: 'the file system is read-only',
  EEXIST: 'it already exists',
  ERR_STRING_TOO_LONG: 'it is larger than the limit of 512 MiB',
  ERR_FS_FILE_TOO_LARGE: 'it is larger than the limit of 2 GiB',
};

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code;

export const causeOf = (error: unknown): string => SYSTEM_CAUSES[codeOf(error) ?? ''] ?? (error as Error).message;

/** Runs a file operation, and reports its failure as "cannot ACTION: CAUSE". */
export function attempt<T>(action: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw error instanceof DoctorError ? error : new DoctorError(`cannot ${action}: ${causeOf(error)}`);
  }
}

/** Returns `fallback` if `read` throws. Use it where the failure is reported elsewhere, or does not matter. */
export function orElse<T>(fallback: T, read: () => T): T {
  try {
    return read();
  } catch {
    return fallback;
  }
}

/** What to tell the user. The message of an unexpected error may quote a stored value, so only its kind is given. */
export function describeError(error: unknown): string {
  if (error instanceof DoctorError) return error.message;
  const { syscall, path, name, stack } = error as NodeJS.ErrnoException;
  if (syscall && path) return `cannot use ${path}: ${causeOf(error)}`;
  return process.env.TFDOCTOR_DEBUG
    ? `internal error: ${stack}`
    : `internal error (${codeOf(error) ?? name}). Please report it; TFDOCTOR_DEBUG=1 shows where it happened.`;
}
