import type { LockedProvider } from '../../evidence/evidence';
import { lockedEntry } from '../../evidence/provider-versions';
import { displayName, type Provider, parseProvider } from '../../terraform/provider-address';

/** One release, as one root asks for it. */
export interface Wanted {
  readonly provider: Provider;
  readonly version: string;
  /** The name for messages, such as `hashicorp/aws 6.0.0`. */
  readonly name: string;
  /** What the root's lock file accepts for this version. */
  readonly hashes: readonly string[];
}

/** The address to install from. The lock file knows the registry, and Terraform 0.12 stored no namespace. */
export const installAddress = (named: Provider, lockFile: readonly LockedProvider[] | undefined): Provider =>
  lockedEntry(lockFile, named)?.provider ?? (named.namespace === '-' ? (parseProvider(named.type) as Provider) : named);

export function want(named: Provider, version: string, lockFile: readonly LockedProvider[] | undefined): Wanted {
  const provider = installAddress(named, lockFile);
  const locked = lockedEntry(lockFile, named);
  const hashes = locked?.version.text === version ? locked.hashes : [];
  return { provider, version, name: `${displayName(provider)} ${version}`, hashes };
}
