import type { LockedProvider } from '../../evidence/evidence';
import { lockedEntry } from '../../evidence/provider-versions';
import type { Environment } from '../../support/environment';
import { displayName, type Provider, parseProvider } from '../../terraform/provider-address';

export interface SupplyOptions {
  /** Take providers from these directories, and download none. */
  readonly pluginDirs?: readonly string[];
  readonly binary?: string;
  readonly env: Environment;
  /** Told what is under way, in a few words. */
  readonly onProgress?: (status: string) => void;
}

export interface Wanted {
  readonly provider: Provider;
  readonly version: string;
  /** `hashicorp/aws 6.0.0` */
  readonly name: string;
  /** What the root's lock file accepts for this version. */
  readonly hashes: readonly string[];
  readonly root: string;
}

export function want(named: Provider, version: string, root: string, lockFile?: readonly LockedProvider[]): Wanted {
  const locked = lockedEntry(lockFile, named);
  // Terraform 0.12 stored no namespace.
  const provider = locked?.provider ?? (named.namespace === '-' ? (parseProvider(named.type) as Provider) : named);
  const hashes = locked?.version.text === version ? locked.hashes : [];
  return { provider, version, name: `${displayName(provider)} ${version}`, hashes, root };
}
