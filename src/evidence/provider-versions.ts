import { DoctorError } from '../support/errors';
import { isPublic, isSameProvider, type Provider, parseProvider } from '../terraform/provider-address';
import { parseVersion, type Version } from '../terraform/version';
import type { LockedProvider } from './evidence';

/** A `SOURCE@VERSION` that the user gave. */
export interface ProviderChoice {
  readonly text: string;
  readonly version: Version;
  names(provider: Provider): boolean;
}

export interface JudgedVersion {
  readonly version: Version;
  readonly from: 'option' | 'lock file';
}

export function parseChoice(text: string): ProviderChoice {
  const [source = '', versionText = '', ...rest] = text.trim().split('@');
  const named = parseProvider(source);
  const version = /\d\.\d+\.\d/.test(versionText) ? parseVersion(versionText) : undefined;
  if (!named || !version || rest.length > 0) {
    throw new DoctorError(`"${text}" is not a provider with an exact version, such as hashicorp/aws@6.0.0.`);
  }
  const names = [
    (provider: Provider) => provider.type === named.type,
    (provider: Provider) => provider.source === named.source && isPublic(provider),
    (provider: Provider) => isSameProvider(provider, named),
  ][source.split('/').length - 1] as ProviderChoice['names'];
  return { text, version, names };
}

export const lockedEntry = (
  lockFile: readonly LockedProvider[] | undefined,
  provider: Provider,
): LockedProvider | undefined =>
  lockFile?.find((locked) => locked.provider === provider) ??
  lockFile?.find((locked) => isSameProvider(locked.provider, provider));

export function judgedVersion(
  provider: Provider,
  choices: readonly ProviderChoice[],
  lockFile: readonly LockedProvider[] | undefined,
): JudgedVersion | undefined {
  const choice = choices.findLast((candidate) => candidate.names(provider));
  if (choice) return { version: choice.version, from: 'option' };
  const locked = lockedEntry(lockFile, provider);
  return locked && { version: locked.version, from: 'lock file' };
}
