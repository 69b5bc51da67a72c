import type { WireValue } from '../provider/protocol';
import type { Path } from '../support/json';

export type FailureKind = 'panic' | 'error' | 'removed-type' | 'newer-schema' | 'identity';

export interface Failure {
  readonly kind: FailureKind;
  /** The kind of panic or the diagnostic's title. Like the frames and the path, it holds no stored value. */
  readonly title: string;
  readonly frames?: readonly string[];
  readonly path?: Path;
  /** What is wrong at `path`, if shrinking found that out. */
  readonly hint?: string;
  /** All that the provider said, which may quote secrets. */
  readonly output?: string;
  /** The failure might not happen with a configured provider. */
  readonly isDoubtful?: boolean;
}

export type Outcome =
  /** `changed` names the arguments whose value the upgrade dropped or replaced. */
  | { readonly status: 'passed'; readonly changed?: readonly string[]; readonly value?: WireValue | null }
  /** An inferred failure was predicted from similar instances, and was not run. */
  | { readonly status: 'failed'; readonly failure: Failure; readonly isInferred?: boolean }
  | { readonly status: 'unchecked'; readonly reason: string };

export const PASSED: Outcome = { status: 'passed' };

export const failed = (failure: Failure): Outcome => ({ status: 'failed', failure });

export const unchecked = (reason: string): Outcome => ({ status: 'unchecked', reason });

/** A key that is equal for two outcomes with the same cause. */
export function causeKey(outcome: Outcome): string {
  if (outcome.status !== 'failed') return outcome.status === 'passed' ? '' : outcome.reason;
  return `${outcome.failure.title} ${outcome.failure.frames?.[0] ?? ''}`;
}
