import { DoctorError } from '../support/errors';
import { isPublic, isSameProvider, type Provider, parseProvider } from '../terraform/provider-address';
import { parseVersion, satisfies, type Version } from '../terraform/version';
import type { Evidence, LockedProvider } from './evidence';

/** A `SOURCE@VERSION` that the user gave. */
export type ProviderChoice = ExactChoice | OpenChoice;

interface Choice {
  readonly text: string;
  names(provider: Provider): boolean;
}

export interface ExactChoice extends Choice {
  readonly version: Version;
}

/** `@latest`, `@6` or a constraint. Which provider a short name means is only known once a root has been read. */
export interface OpenChoice extends Choice {
  readonly version?: undefined;
  readonly constraint: string;
  /** The newest release that fits, for each provider that has been looked up so far. */
  readonly resolved: Map<Provider, Version>;
}

export interface JudgedVersion {
  readonly version: Version;
  readonly from: 'option' | 'lock file' | 'constraint';
}

type RootVersions = Pick<Evidence, 'lockFile' | 'pins'>;

export function parseChoice(text: string): ExactChoice {
  const choice = readChoice(text);
  if (choice?.version) return choice;
  throw new DoctorError(`"${text}" is not a provider with an exact version, such as hashicorp/aws@6.0.0.`);
}

/** Also takes `latest`, the first numbers of a version, and a constraint. */
export function parseAnyChoice(text: string): ProviderChoice {
  const choice = readChoice(text);
  if (choice) return choice;
  throw new DoctorError(
    `"${text}" is not a provider with a version, such as aws@6.0.0, aws@6, aws@latest or 'aws@~> 6.1'.`,
  );
}

function readChoice(text: string): ProviderChoice | undefined {
  const [source = '', wanted = '', ...rest] = text.trim().split('@');
  const named = parseProvider(source);
  if (!named || rest.length > 0) return undefined;
  const names = [
    (provider: Provider) => provider.type === named.type,
    (provider: Provider) => provider.source === named.source && isPublic(provider),
    (provider: Provider) => isSameProvider(provider, named),
  ][source.split('/').length - 1] as Choice['names'];
  const version = /\d\.\d+\.\d/.test(wanted) ? parseVersion(wanted.replace(/^=\s*/, '')) : undefined;
  if (version) return { text, names, version };
  const constraint = wanted === 'latest' ? '>= 0.0.0' : wanted.replace(/^v?(\d+(?:\.\d+)?)$/, '~> $1.0');
  const isReadable = satisfies(parseVersion('0.0.0') as Version, constraint) !== undefined;
  return isReadable ? { text, names, constraint, resolved: new Map() } : undefined;
}

/** The last one wins. */
export const choiceFor = (provider: Provider, choices: readonly ProviderChoice[]): ProviderChoice | undefined =>
  choices.findLast((choice) => choice.names(provider));

export const lockedEntry = (
  lockFile: readonly LockedProvider[] | undefined,
  provider: Provider,
): LockedProvider | undefined =>
  lockFile?.find((locked) => locked.provider === provider) ??
  lockFile?.find((locked) => isSameProvider(locked.provider, provider));

export function judgedVersion(
  provider: Provider,
  choices: readonly ProviderChoice[],
  { lockFile, pins }: RootVersions,
): JudgedVersion | undefined {
  const choice = choiceFor(provider, choices);
  if (choice) {
    const version = choice.version ?? [...choice.resolved].find(([other]) => isSameProvider(other, provider))?.[1];
    return version && { version, from: 'option' };
  }
  const locked = lockedEntry(lockFile, provider);
  if (locked) return { version: locked.version, from: 'lock file' };
  const pinned = pins?.find((pin) => isSameProvider(pin.provider, provider));
  return pinned && { version: pinned.version, from: 'constraint' };
}

interface OldVersionContext {
  readonly oldChoices?: readonly ProviderChoice[];
  readonly beforeBump?: RootVersions;
  readonly evidence: RootVersions;
}

/** The version before the bump: `--from`, or else the base revision's under `--changed-since`, or else the root's. */
export const oldVersion = (
  provider: Provider,
  { oldChoices = [], beforeBump, evidence }: OldVersionContext,
): Version | undefined => judgedVersion(provider, oldChoices, beforeBump ?? evidence)?.version;
