import { Unwritten } from '../store/store';

export interface UnguardedWrite {
  readonly source: string;
  /** Whole sentences on what could be lost. */
  readonly risk: string;
}

export interface ConsentOptions {
  /** Write even where the state is encoded again, or has no lock. Agreeing to a patch does not imply this. */
  readonly allowUnguardedWrite?: boolean;
  /** Asked before each such write, unless `allowUnguardedWrite` is set. */
  readonly confirmUnguardedWrite?: (write: UnguardedWrite) => boolean | Promise<boolean>;
}

export async function requireConsent(source: string, risk: string | undefined, options: ConsentOptions): Promise<void> {
  if (!risk || options.allowUnguardedWrite || (await options.confirmUnguardedWrite?.({ source, risk }))) return;
  throw new Unwritten(`${source} was not written. ${risk} Pass --allow-unguarded-write to go ahead.`);
}
