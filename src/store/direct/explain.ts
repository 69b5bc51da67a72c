import { withoutCredentials } from '../../support/credentials';
import { DoctorError } from '../../support/errors';
import { NotDirect, SignInFailed } from './errors';

export type Explain = <T>(work: () => Promise<T>) => Promise<T>;

/** Every call into a backend goes through this, so that its errors name the state and hold no credential. */
export const explainer =
  (source: string, secrets: () => readonly string[]): Explain =>
  async (work) => {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof DoctorError)) throw error;
      // A failed sign-in is shared by many roots, so it keeps one text.
      const subject = error instanceof SignInFailed || error instanceof NotDirect ? '' : `${source}: `;
      const message = subject + withoutCredentials(error.message, secrets());
      // The error itself may be remembered for other roots, so a copy of the same class gets the new text.
      throw Object.setPrototypeOf(Object.assign(new Error(message), error), Object.getPrototypeOf(error));
    }
  };
