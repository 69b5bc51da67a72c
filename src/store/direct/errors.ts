import { DoctorError } from '../../support/errors';
import { Unwritten } from '../store';

/** A setting or a way to sign in that is not implemented. The message is a clause: "its setting x is not supported". */
export class NotDirect extends DoctorError {}

/** Its message names no root or state, so that it is the same for all the roots that it stops, and is printed once. */
export class SignInFailed extends DoctorError {}

export class PreconditionFailed extends Unwritten {
  constructor() {
    super('the state has changed since it was read');
  }
}

/** The role may not list the workspaces. It may still be able to read one by its name. */
export class ListingDenied extends DoctorError {}

/** No answer came, so a request that changes something may or may not have done so. */
export class NoAnswer extends DoctorError {
  constructor(
    message: string,
    /** Node's name for the cause. The vendors' SDKs decide by it whether to try again. */
    readonly code: string | undefined,
    /** False only if it is sure that no try reached the server. */
    readonly mayHaveArrived: boolean,
  ) {
    super(message);
  }
}

/** Taking a lock failed in a way that may have left it behind. */
export class LockMayRemain extends DoctorError {
  constructor(
    message: string,
    /** What `force-unlock` would take, if that is known without the server's answer. */
    readonly id: string | undefined,
  ) {
    super(message);
  }
}

/** For the `catch` of a request that takes a lock. */
export const lockUnanswered =
  (id: string | undefined) =>
  (error: unknown): never => {
    throw error instanceof NoAnswer && error.mayHaveArrived ? new LockMayRemain(error.message, id) : error;
  };
