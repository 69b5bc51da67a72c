import { groupBy } from '../support/collections';
import { exactVersionIn, satisfies } from '../terraform/version';
import type { Requirement } from './configuration/model';
import type { LockedProvider, PinnedProvider } from './evidence';
import { lockedEntry } from './provider-versions';

/** The exact versions that the configuration requires of providers that the lock file does not list. */
export function pinsOf(
  requirements: readonly Requirement[],
  lockFile: readonly LockedProvider[] | undefined,
): PinnedProvider[] {
  const unlocked = requirements.filter(({ provider }) => !lockedEntry(lockFile, provider));
  return [...groupBy(unlocked, ({ provider }) => provider)].flatMap(([provider, all]) => {
    const [pin] = all.flatMap(({ constraint = '', location }) => {
      const version = exactVersionIn(constraint);
      return version ? { provider, version, location } : [];
    });
    // Modules that contradict each other leave no version to choose.
    const combined = all.flatMap(({ constraint }) => constraint || []).join();
    return pin && satisfies(pin.version, combined) ? pin : [];
  });
}
